#include <gmock/gmock.h>

#include <future>
#include <list>
#include <thread>

#include "net/wire/frames.hpp"
#include "tests/net/peers.hpp"
#include "tests/net/stub_server.hpp"

namespace forage::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::StartsWith;
using Server = StubServer;

TEST_F(Server, AnswersPipelinedCallsInOrderUnderTheirIds) {
  start();
  RawClient raw(port());
  raw.greet().send(frame_of(Validate{}, 70) + frame_of(net::ImportEnd{}, 8) + frame_of(Stats{}, 9));
  EXPECT_EQ(raw.outcome(), "70 ok");
  EXPECT_THAT(raw.outcome(), StartsWith("8 invalid"));
  EXPECT_EQ(raw.outcome(), "9 ok");
}

TEST_F(Server, AClientPipelinesWhateverTheSizes) {
  start();
  std::vector<Request> requests(30, Walk{{.draws = 1000}});
  requests.emplace_back(Recommend{.user = std::string(20 << 20, 'u')});
  requests.emplace_back(Recommend{.user = std::string(net::call_bytes, 'u')});
  for (int user = 0; user < 1000; ++user) requests.emplace_back(Recommend{std::to_string(user)});

  const auto answers = client().run_each(requests);
  EXPECT_EQ(std::ranges::count_if(answers, [](const auto& answer) { return !answer; }), 1);
  EXPECT_THAT(outcome(answers[31]), StartsWith("too_large"));
  EXPECT_EQ(std::get<Recommendations>(must(answers.back())).unknown.at(0), "999");
}

TEST_F(Server, ClosesAConnectionThatDoesNotStartWithAGoodHello) {
  settings.token = "sesame";
  start();
  const std::vector<std::pair<std::string, std::string>> cases{
      {frame_of(Stats{}), "1 invalid: a connection starts with hello"},
      {frame_of(net::Hello{2, "sesame"}), "1 invalid: the client speaks protocol 2"},
      {frame_of(net::Hello{1}), "1 unauthorized"},
      {frame_of(net::Hello{1, "sesam"}), "1 unauthorized"},
      {frame_of(net::Hello{1, std::string(1 << 20, 's')}), "0 too_large"},
      {"GET / HTTP/1.1\r\n\r\n", "0 invalid: this is not a Cap'n Proto frame"}};
  for (const auto& [bytes, refusal] : cases) {
    RawClient raw(port());
    raw.send(bytes + frame_of(Stats{}));
    EXPECT_THAT(raw.outcome(), StartsWith(refusal));
    EXPECT_EQ(raw.outcome(), "closed");
  }
  EXPECT_EQ(service.started, 0);
  EXPECT_EQ(outcome(client({.token = "sesame"}).stats()), "ok");
}

TEST_F(Server, AGarbledCallIsRefusedAndTheNextIsServed) {
  start();
  std::string garbled = frame_of(Recommend{.user = "ana"}, 5);
  std::fill(garbled.begin() + 32, garbled.end(), '\x7C');
  RawClient raw(port());
  raw.greet().send(garbled + frame_of(Stats{}, 6));
  EXPECT_THAT(raw.outcome(), StartsWith("5 invalid"));
  EXPECT_EQ(raw.outcome(), "6 ok");
}

TEST_F(Server, ServesAClientThatSendsAByteAtATimeAndOthersMeanwhile) {
  start();
  RawClient raw(port());
  raw.greet();
  for (const char byte : frame_of(Stats{}, 2)) {
    raw.send({&byte, 1});
    ASSERT_TRUE(serves_others());
  }
  EXPECT_EQ(raw.outcome(), "2 ok");
}

TEST_F(Server, CutsOffClientsThatAreSilentIdleOrEndlesslySlow) {
  settings.limits = {.greeting = 1s, .transfer = 1s, .idle = 1s};
  start();
  Client patient = client();
  RawClient silent(port());
  RawClient idle(port());
  RawClient slow(port());
  idle.greet();
  slow.greet().send(frame_of(Recommend{.user = std::string(100'000, 'u')}).substr(0, 1000));

  EXPECT_TRUE(eventually([&] { return !slow.send("u"); }));
  EXPECT_EQ(silent.outcome(), "closed");
  EXPECT_EQ(idle.outcome(), "closed");
  EXPECT_EQ(outcome(patient.stats()), "ok") << "a Client reconnects";
}

TEST_F(Server, StopsWorkingForAClientThatNeverReads) {
  settings.limits.transfer = 1s;
  start();
  RawClient deaf(port());
  deaf.greet();
  const std::string megabyte_of_answer = frame_of(Walk{{.draws = 1000}});
  for (int count = 0; count < 200; ++count) deaf.send(megabyte_of_answer);

  EXPECT_TRUE(serves_others());
  EXPECT_TRUE(eventually([&] { return !deaf.send(megabyte_of_answer); }));
  EXPECT_LT(service.started, 50) << "no more than the sockets hold";
}

TEST_F(Server, LargeMessagesShareOneAllowanceAndSmallOnesNeedNone) {
  settings.limits.buffer_bytes = 2 << 20;
  start();
  const Recommend large{.user = std::string(300'000, 'u')};
  const auto hogged = [&] { return outcome(client().recommend(large)).starts_with("busy"); };
  std::optional<RawClient> hog;
  EXPECT_TRUE(eventually([&] {
    hog.emplace(port());
    hog->greet().send(frame_of(Recommend{.user = std::string(3 << 20, 'u')}).substr(0, 3 << 19));
    std::this_thread::sleep_for(50ms);
    return hogged();
  }));
  EXPECT_THAT(outcome(client().walk({.draws = 3000})), StartsWith("busy"));
  EXPECT_TRUE(serves_others());

  hog.reset();
  EXPECT_TRUE(eventually([&] { return !hogged(); }));
}

TEST_F(Server, TellsConnectionsPastTheLimitThatItIsBusy) {
  settings.limits.connections = 2;
  start();
  const Client first = client();
  std::optional second = client();
  EXPECT_THAT(outcome(Client::connect(url())), StartsWith("busy: 2 connections are open"));
  second.reset();
  EXPECT_TRUE(eventually([&] { return Client::connect(url()).has_value(); }));
}

TEST_F(Server, QueriesPassStalledValidationsImportsWritesAndDiskReads) {
  start();
  service.held = true;
  const std::string import = frame_of(Import{}) + frame_of(net::ImportEnd{});
  std::list<RawClient> stalled;
  for (const auto& [frames, count] : {std::pair{frame_of(Validate{}), 4},
                                      {import, 4},
                                      {frame_of(Batch{}), 20},
                                      {frame_of(Recommend{"cold"}), 2}}) {
    for (int made = 0; made < count; ++made) stalled.emplace_back(port()).greet().send(frames);
  }
  ASSERT_TRUE(eventually([&] { return service.started == 30; }));
  EXPECT_TRUE(serves_others());

  RowList rows({Add{"ana", "kettle"}});
  EXPECT_THAT(outcome(client().import({}, rows)), StartsWith("busy: 4 imports"));
}

TEST_F(Server, ACallEndsAtItsDeadline) {
  start();
  service.held = true;
  Client hurried = client({.timeout = 1s, .long_timeout = 50ms});
  EXPECT_THAT(outcome(hurried.write(Batch{})), StartsWith("unavailable: no answer"));
  EXPECT_EQ(outcome(hurried.stats()), "ok");
  EXPECT_THAT(outcome(hurried.validate()), StartsWith("unavailable"));
}

TEST_F(Server, AnImportIsCancelledByALostConnectionOrARefusedChunk) {
  start();
  const std::string begun = frame_of(Import{}) + frame_of(net::ImportRows{{Add{"ana", "kettle"}}});
  RawClient(port()).greet().send(begun);
  EXPECT_TRUE(eventually([&] { return service.cancelled == 1; }));

  std::string garbled = frame_of(net::ImportRows{{Add{"ben", "kettle"}}}, 2);
  std::fill(garbled.begin() + 32, garbled.end(), '\x7C');
  RawClient raw(port());
  raw.greet().send(begun + garbled + frame_of(net::ImportEnd{}, 3));
  for (const auto* expected : {"1 ok", "1 ok", "2 invalid", "3 invalid: no import"}) {
    EXPECT_THAT(raw.outcome(), StartsWith(expected));
  }
  EXPECT_TRUE(eventually([&] { return service.cancelled == 2; }));
  EXPECT_EQ(service.started, 0);
}

TEST_F(Server, ADrainFinishesWhatIsUnderWayAndTakesNothingNew) {
  start();
  service.held = true;
  RawClient idle(port());
  std::optional<RawClient> writer(port());
  idle.greet();
  writer->greet().send(frame_of(Batch{}, 2));
  ASSERT_TRUE(eventually([&] { return service.started == 1; }));

  auto drained = std::async(std::launch::async, [&] { return server->drain(60s); });
  EXPECT_EQ(idle.outcome(), "closed");
  EXPECT_THAT(outcome(Client::connect(url())), StartsWith("unavailable"));
  service.release();
  EXPECT_EQ(writer->outcome(), "2 ok");
  EXPECT_EQ(writer->outcome(), "closed");
  writer.reset();
  EXPECT_TRUE(drained.get());
}

TEST_F(Server, BackupsStayWithinTheBackupDirectory) {
  start();
  EXPECT_THAT(outcome(client().backup({"nightly"})), HasSubstr("start it with --backup-dir"));

  const TemporaryDirectory directory;
  const auto root = std::filesystem::canonical(directory.path()) / "backups";
  std::filesystem::create_directory(root);
  std::filesystem::create_directory_symlink(directory.path(), root / "link");
  settings.backup_directory = root;
  start();
  for (const std::string& inside : {std::string("a/../nightly"), (root / "nightly").string()}) {
    EXPECT_EQ(outcome(client().backup({inside})), "io: " + (root / "nightly").string());
  }
  for (const std::string outside :
       {"", "..", "../backups2", "a/../../b", "link/b", "a/../link/b"}) {
    EXPECT_THAT(outcome(client().backup({outside})), HasSubstr("is not within")) << outside;
  }
  EXPECT_THAT(outcome(client().backup({directory / "b"})), HasSubstr("is not within"));
}

TEST_F(Server, AReplicaRefusesWritesAndMakesAQueryWaitForItsPosition) {
  start();
  EXPECT_THAT(outcome(client().stats({.after = 1})), HasSubstr("follows no log"));

  static std::atomic<std::uint64_t> position;
  position = 4;
  start([] { return LogStatistics{.position = position}; });
  RowList rows({});
  EXPECT_THAT(outcome(client().write({})), HasSubstr("only through its log"));
  EXPECT_THAT(outcome(client().import({}, rows)), HasSubstr("only through its log"));
  EXPECT_THAT(outcome(client().drop({})), HasSubstr("only through its log"));
  EXPECT_THAT(outcome(client({.timeout = 1s}).stats({.after = 5})), StartsWith("unavailable"));

  RawClient waiting(port());
  waiting.greet().send(frame_of(Stats{.after = 5}));
  EXPECT_TRUE(serves_others());
  position = 5;
  EXPECT_EQ(std::get<Statistics>(std::get<Answer>(waiting.receive()->body)).log->position, 5);
}

}  // namespace
}  // namespace forage::test
