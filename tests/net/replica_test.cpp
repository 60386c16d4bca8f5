// Replicas of a log on real NATS servers.

#include <gmock/gmock.h>

#include <thread>

#include "engine/json/codec.hpp"
#include "forage/client.hpp"
#include "forage/publisher.hpp"
#include "net/log/log.hpp"
#include "tests/net/nats_cluster.hpp"
#include "tests/support/fixtures.hpp"

namespace forage::test {
namespace {

using testing::HasSubstr;

class Replicas : public testing::Test {
 protected:
  [[nodiscard]] std::unique_ptr<Daemon> replica(const std::string& name,
                                                const std::string& url) const {
    return std::make_unique<Daemon>(
        directory / name,
        std::vector<std::string>{"--follow", url, "--backup-dir", directory.path()});
  }
  static Client client(const Daemon& daemon) { return must(Client::connect(daemon.url())); }
  static LogStatistics log_of(const Daemon& daemon, std::optional<std::uint64_t> after = {}) {
    return must(client(daemon).stats({.after = after})).log.value();
  }
  static std::uint64_t publish(const std::string& url, Batch batch) {
    return must(must(Publisher::connect(url)).write(std::move(batch))).position.value();
  }
  static void expect_stopped(const Daemon& daemon, const std::string& cause) {
    EXPECT_TRUE(eventually([&] { return log_of(daemon).stopped.value_or("").contains(cause); }))
        << daemon.output();
    EXPECT_EQ(must(client(daemon).stats()).edges, 1)
        << "queries go on, and nothing more is applied";
    EXPECT_THAT(output_of({"curl", "-si", "--noproxy", "*", daemon.http_url() + "/readyz"}),
                HasSubstr(" 503 "));
  }

  TemporaryDirectory directory;
};

TEST_F(Replicas, ThreeAgreeThroughTheDeathOfOneAndOfTheLeader) {
  NatsCluster nats(3);
  const std::string url = nats.url("shop");
  Publisher publisher = must(Publisher::connect(url));
  must(publisher.write({{Put{"specimen", "label", {1, 2}}}}));
  std::array replicas{replica("a", url), replica("b", url), replica("c", url)};

  // Neither a message that is no write nor one that the database refuses may stop a replica.
  const auto raw = net::open_log(url);
  raw->extent();
  raw->append("not JSON");
  raw->append(R"({"changes":[{"do":"put","id":"longer","vector":[1,2,3]}]})");
  raw->append(R"({"op":"write","changes":[{"do":"add","user":"ana","item":"1"}]})");

  std::atomic<int> published = 0;
  std::jthread load([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); ++published) {
      const auto user = std::to_string(published % 7);
      const auto item = std::to_string(published % 11);
      ASSERT_EQ(outcome(publisher.write(Batch{}.add(user, item, 0.1).add("counter", "messages"))),
                "ok");
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
  });
  const auto load_goes_on = [&] {
    return eventually([&, before = published.load()] { return published > before + 200; });
  };
  ASSERT_TRUE(load_goes_on());
  replicas[1].reset();
  ASSERT_TRUE(load_goes_on());
  replicas[1] = replica("b", url);
  nats.kill_leader("shop");
  ASSERT_TRUE(load_goes_on());
  load = {};

  const std::uint64_t end = must(publisher.write({})).position.value();
  std::vector<std::string> answers;
  for (const auto& daemon : replicas) {
    const LogStatistics log = log_of(*daemon, end);
    EXPECT_EQ(log.invalid, 2);
    Client asked = client(*daemon);
    EXPECT_EQ(must(asked.show({.user = "counter"})).edges.at(0).weight, published);
    answers.push_back(json::write(must(asked.run(Export{}))) +
                      json::write(must(asked.run(Recommend{.user = "ana"}))) +
                      json::write(must(asked.run(Walk{{.user = "ana", .draws = 50}}))));
  }
  EXPECT_THAT(answers, testing::Each(answers.front()));
}

TEST_F(Replicas, AGapStopsOneWhileANewerBackupCatchesUp) {
  const NatsCluster nats(1);
  const std::string url = nats.url("shop");
  const auto ahead = replica("ahead", url);
  auto behind = replica("behind", url);
  log_of(*behind, publish(url, Batch{}.add("ana", "kettle")));
  behind.reset();

  log_of(*ahead, publish(url, Batch{}.add("ben", "kettle")));
  must(client(*ahead).backup({"backup"}));
  const std::uint64_t end = publish(url, Batch{}.add("cy", "kettle"));
  nats.request("STREAM.PURGE.shop", R"({"keep":1})");
  expect_stopped(*replica("behind", url), "has a gap: messages 2 to 2 are gone");

  must(Database::restore(directory / "backup", directory / "new"));
  EXPECT_EQ(must(client(*replica("new", url)).stats({.after = end})).edges, 3);
}

TEST_F(Replicas, AMessageDeletedFromTheMiddleStopsOne) {
  const NatsCluster nats(1);
  for (const auto* user : {"ana", "ben", "cy"}) publish(nats.url("shop"), Batch{}.add(user, "cup"));
  nats.request("STREAM.MSG.DELETE.shop", R"({"seq":2})");
  expect_stopped(*replica("a", nats.url("shop")), "has a gap");
}

TEST_F(Replicas, ARecreatedStreamStopsOne) {
  const NatsCluster nats(1);
  const std::string url = nats.url("shop");
  const auto daemon = replica("a", url);
  log_of(*daemon, publish(url, Batch{}.add("ana", "kettle")));
  nats.request("STREAM.DELETE.shop", "");
  for (const auto* user : {"ben", "cy"}) publish(url, Batch{}.add(user, "kettle"));
  expect_stopped(*daemon, "was recreated");
}

TEST_F(Replicas, AnImportThroughTheLogEqualsALocalOne) {
  const NatsCluster nats(1);
  const std::string url = nats.url("shop");
  const std::string local = directory / "local";
  const auto daemon = replica("a", url);
  std::string rows = "user,item,time\n";
  for (int row = 1; row <= 20'000; ++row) {
    rows += std::format("u{},i{},{}\n", row % 101, row * row % 89, row);
  }
  const std::string edges = directory.file("edges.csv", rows);
  const std::string more = directory.file("more.csv", rows + "u1,i1,1\n");
  const std::string tags = directory.file("tags.csv", "item,tag\ni1,a\ni4,a\ni1,b\n");
  const std::string forage = program("forage");

  EXPECT_THAT(output_of({forage, "import", url, directory.file("bad.csv", rows + "u1,i1,never\n")}),
              HasSubstr("20002"));
  const std::vector<std::vector<std::string>> imports{{edges},
                                                      {edges, "--accumulate"},
                                                      {more, "--accumulate"},
                                                      {more, "--accumulate"},
                                                      {edges, "--replace"},
                                                      {tags, "--as", "item-tags"}};
  for (const auto& words : imports) {
    for (const std::string& target : {local, url}) {
      std::vector<std::string> command{forage, "import", target, "--json"};
      command.append_range(words);
      EXPECT_THAT(output_of(command), testing::EndsWith("}\n"));
    }
    const std::string after = std::to_string(publish(url, {}));
    for (const auto* kind : {"edges", "item-tags"}) {
      EXPECT_TRUE(output_of({forage, "export", daemon->url(), "--as", kind, "--after", after}) ==
                  output_of({forage, "export", local, "--as", kind}))
          << kind << ' ' << words.back();
    }
  }
  EXPECT_THAT(output_of({forage, "import", url, more}), HasSubstr("give --accumulate"));
}

TEST_F(Replicas, APasswordPassesThroughAndIsNeverShown) {
  const NatsCluster nats(1, {"--user", "shop", "--pass", "sesame"});
  const auto as = [&](const std::string& login) { return nats.url("shop").insert(7, login + '@'); };
  EXPECT_THAT(outcome(Publisher::connect(as("shop:sesame2"))),
              testing::AllOf(HasSubstr("unauthorized"), testing::Not(HasSubstr("sesame"))));
  const auto daemon = replica("a", as("shop:sesame"));
  EXPECT_EQ(output_of({"env", "NATS_USER=shop", "NATS_PASSWORD=sesame", program("forage"), "add",
                       nats.url("shop"), "ana", "cup", "--json"}),
            "{\"applied\":1,\"position\":1}\n");
  EXPECT_EQ(log_of(*daemon, 1).position, 1);
  EXPECT_THAT(daemon->output(), testing::Not(HasSubstr("sesame")));
}

}  // namespace
}  // namespace forage::test
