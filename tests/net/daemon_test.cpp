// foraged as a process, with the programs that people point at it.

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <list>
#include <thread>

#include "forage/client.hpp"
#include "tests/net/peers.hpp"
#include "tests/support/fixtures.hpp"

namespace forage::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Foraged : public testing::Test {
 protected:
  static std::string forage(std::vector<std::string> words) {
    words.insert(words.begin(), program("forage"));
    return output_of(std::move(words));
  }
  static std::string curl(const std::string& url, const std::string& body,
                          std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {"curl", "-sS", "--noproxy", "*", "--json", body, url});
    return output_of(std::move(flags));
  }

  TemporaryDirectory directory;
  std::filesystem::path db = directory / "db";
};

TEST_F(Foraged, ADirectoryTcpAndHttpGiveTheSameAnswers) {
  const std::string file = directory.file(
      "likes.csv",
      "user,item,time\nana,kettle,1\nben,kettle,2\nben,茶壶,3\ncy,kettle,4\ncy,007,5\n");
  const std::string local = directory / "local";
  const Daemon daemon(db, {"--backup-dir", directory / "backups"});
  EXPECT_EQ(forage({"import", daemon.url(), file}), forage({"import", local, file}));

  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"recommend", "--user", "ana", "--explain"}, R"({"user":"ana","explain":true})"},
      {{"walk", "--item", "007", "--draws", "9"}, R"({"items":["007"],"draws":9})"},
      {{"show", "--item", "kettle"}, R"({"item":"kettle"})"},
      {{"evaluate", "--leave-one-out"}, R"({"leave_one_out":true})"},
      {{"hide", "007"}, R"({"item":"007"})"},
      {{"check"}, "{}"}};
  for (const auto& [words, body] : cases) {
    const auto on = [&](const std::string& target) {
      std::vector<std::string> command{words.front(), target, "--json"};
      command.append_range(std::span(words).subspan(1));
      return forage(command);
    };
    const std::string expected = on(local);
    EXPECT_THAT(expected, EndsWith("}\n"));
    EXPECT_EQ(on(daemon.url()), expected);
    EXPECT_EQ(curl(daemon.http_url() + "/v1/" + words.front(), body), expected);
  }

  const std::string requests =
      directory.file("requests.jsonl", R"({"op":"add","user":"dee","item":"007","time":6}
      {"op":"recommend","user":"dee"}
      {"op":"recommend"}
      {"op":"show","user":"dee"})");
  EXPECT_EQ(forage({"batch", daemon.url(), requests}), forage({"batch", local, requests}));
  EXPECT_THAT(forage({"compact", daemon.url(), "--json"}), EndsWith("}\n"));
  EXPECT_THAT(forage({"backup", daemon.url(), "nightly", "--json"}), EndsWith("}\n"));
  forage({"restore", directory / "backups/nightly", directory / "restored"});
  EXPECT_EQ(forage({"export", directory / "restored"}), forage({"export", local}));
  EXPECT_THAT(forage({"stats", db}), HasSubstr(daemon.url()));
}

TEST_F(Foraged, ServesAPythonClientThatKnowsOnlyTheSchema) {
  const auto python = source_path("build/python/bin/python");
  if (!std::filesystem::exists(python)) GTEST_SKIP() << "skipped: no pycapnp; .ci/run installs it";
  const Daemon daemon(db);
  EXPECT_EQ(output_of({"/usr/bin/env", "--unset=PWD", python, source_path("tests/net/client.py"),
                       source_path("net/forage.capnp"), std::to_string(daemon.port())}),
            "imported 2\napplied 1\nrecommended teapot\nrefused tooLarge\n");
}

TEST_F(Foraged, NeedsATokenBeyondLoopbackAndCreatesNothingWithoutOne) {
  EXPECT_THAT(output_of({program("foraged"), db, "--listen", "0.0.0.0:0"}),
              AllOf(HasSubstr("needs --token-file"), EndsWith("exit 1")));
  EXPECT_THAT(output_of({program("foraged"), db, "--token-file", directory.file("token", "\n")}),
              HasSubstr("must hold one word"));
  EXPECT_THAT(output_of({program("foraged"), db, "--lisen"}), EndsWith("exit 2"));
  EXPECT_FALSE(std::filesystem::exists(db));
}

TEST_F(Foraged, TlsChecksTheCertificateAndTheTokenIsNeverLogged) {
  const std::string certificate = directory / "certificate.pem";
  const std::string key = directory / "key.pem";
  const std::string token = directory.file("token", "sesame\r\n");
  output_of({"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=forage",
             "-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key});
  const Daemon daemon(db, {"--tls-cert", certificate, "--tls-key", key, "--token-file", token});
  const std::string url = "tls://127.0.0.1:" + std::to_string(daemon.port());
  const std::string https =
      "https://127.0.0.1:" + std::to_string(daemon.port_after("https://127.0.0.1:"));

  EXPECT_EQ(
      forage({"add", url, "ana", "cup", "--json", "--tls-ca", certificate, "--token-file", token}),
      "{\"applied\":1}\n");
  EXPECT_THAT(
      curl(https + "/v1/stats", "{}", {"--cacert", certificate, "--oauth2-bearer", "sesame"}),
      HasSubstr("\"edges\":1"));
  EXPECT_THAT(outcome(Client::connect(url, {.token = "sesame!", .tls_ca = certificate})),
              HasSubstr("unauthorized"));
  EXPECT_THAT(outcome(Client::connect(url, {.token = "sesame"})),
              HasSubstr("certificate verify failed"));
  EXPECT_THAT(outcome(Client::connect("tls://localhost:" + std::to_string(daemon.port()),
                                      {.token = "sesame", .tls_ca = certificate})),
              HasSubstr("certificate verify failed"));
  EXPECT_THAT(outcome(Client::connect(daemon.url())), HasSubstr("unavailable"));
  EXPECT_THAT(daemon.output(), Not(HasSubstr("sesame")));
}

TEST_F(Foraged, EveryAcknowledgedWriteIsThereOnceAfterKillsAndADrain) {
  std::optional<Daemon> daemon(db);
  const std::uint16_t port = daemon->port();
  Client client = must(Client::connect(daemon->url()));
  std::array<std::atomic<int>, 4> acknowledged{};
  std::vector<std::jthread> writers;
  writers.reserve(acknowledged.size());
  for (std::size_t user = 0; user < acknowledged.size(); ++user) {
    writers.emplace_back([&, user](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++acknowledged.at(user)) {
        ASSERT_EQ(outcome(client.write(Batch{}.add(std::to_string(user), "cup"))), "ok");
      }
    });
  }
  const auto writes_go_on = [&] {
    return eventually(
        [&, before = acknowledged[0].load()] { return acknowledged[0] > before + 10; });
  };

  for (const int signal : {SIGKILL, SIGKILL, SIGTERM, SIGKILL, SIGKILL, SIGKILL}) {
    ASSERT_TRUE(writes_go_on());
    EXPECT_EQ(daemon->end(signal), signal == SIGTERM ? 0 : 128 + SIGKILL);
    daemon.emplace(db, std::vector<std::string>{}, port);
  }
  ASSERT_TRUE(writes_go_on());
  writers.clear();
  for (std::size_t user = 0; user < acknowledged.size(); ++user) {
    EXPECT_EQ(must(client.show({.user = std::to_string(user)})).edges.at(0).weight,
              acknowledged.at(user));
  }
  EXPECT_EQ(outcome(client.check()), "ok");
}

TEST_F(Foraged, KeepsServingWhenItRunsOutOfDescriptors) {
  const Daemon daemon(db);
  Client client = must(Client::connect(daemon.url()));
  const rlimit few{.rlim_cur = 64, .rlim_max = 64};
  ASSERT_EQ(::prlimit(daemon.id(), RLIMIT_NOFILE, &few, nullptr), 0);

  std::list<RawClient> crowd;
  while (crowd.size() < 100) crowd.emplace_back(daemon.port());
  ASSERT_TRUE(eventually([&] { return daemon.output().contains("Too many open files"); }));
  EXPECT_EQ(outcome(client.recommend({.user = "ana"})), "ok");

  crowd.clear();
  EXPECT_EQ(outcome(Client::connect(daemon.url())), "ok");
}

}  // namespace
}  // namespace forage::test
