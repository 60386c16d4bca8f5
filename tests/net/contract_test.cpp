// What every Service promises, checked on a Database and on a Client of one.

#include <gmock/gmock.h>

#include <thread>

#include "engine/json/codec.hpp"
#include "forage/client.hpp"
#include "forage/forage.hpp"
#include "net/server/server.hpp"
#include "tests/support/fixtures.hpp"

namespace forage::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::StartsWith;

auto named(const std::string& id) { return Field(&Scored::id, id); }

/// Gives some rows, then fails.
class BrokenRows final : public RowSource {
 public:
  Result<bool> read(std::vector<Change>& rows) override {
    if (++reads_ > 3) return std::unexpected(Error{Code::io, "the pipe broke"});
    rows = {Add{"dee", std::to_string(reads_)}};
    return true;
  }

 private:
  int reads_ = 0;
};

class Contract : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "Client") {
      server_.emplace(
          net::Settings{.listen = {"127.0.0.1", 0}, .backup_directory = directory.path()});
      server_->serve(database_);
      db = &client_.emplace(must(Client::connect("tcp://" + server_->address().text())));
    }
    must(db->write(Batch{}
                       .add("ana", "kettle")
                       .add("ben", "kettle")
                       .add("ben", "teapot", 2, Time{})
                       .add("cy", "kettle")
                       .add("cy", "teapot")
                       .add("cy", "cup")));
  }

  TemporaryDirectory directory;
  Service* db = &database_;

 private:
  Database database_ = must(Database::open(directory / "db"));
  std::optional<net::Server> server_;
  std::optional<Client> client_;
};

TEST_P(Contract, AWriteShowsInTheNextQuery) {
  const auto answer =
      must(db->recommend({.user = "ana", .items = {"kettle", "typo"}, .explain = true}));
  EXPECT_THAT(answer.items, ElementsAre(named("teapot"), named("cup")));
  EXPECT_THAT(answer.items.at(0).because.value(), ElementsAre("kettle"));
  EXPECT_THAT(answer.unknown, ElementsAre("typo"));
  EXPECT_EQ(must(db->walk({.user = "ana", .draws = 50})).referrers.size(), 50);

  EXPECT_EQ(must(db->write({{Hide{"teapot"}}})).applied, 1);
  EXPECT_THAT(must(db->recommend({.user = "ana"})).items, ElementsAre(named("cup")));
  EXPECT_EQ(must(db->write({{Expire{Time{std::chrono::seconds{1}}}}})).expired, 1);
  EXPECT_EQ(must(db->show({.user = "ben"})).total, 1);
}

TEST_P(Contract, ARefusedRequestHasItsCodeAndChangesNothing) {
  EXPECT_THAT(outcome(db->write(Batch{}.add("dee", "cup").add("dee", "\xFF"))),
              StartsWith("invalid: change 2"));
  EXPECT_THAT(outcome(db->write(Batch{}.add("dee", "cup", NAN))), StartsWith("invalid"));
  EXPECT_THAT(outcome(db->recommend({})), StartsWith("invalid"));
  EXPECT_THAT(outcome(db->recommend({.user = "ana", .top = limits::top + 1})),
              StartsWith("too_large"));
  EXPECT_THAT(outcome(db->walk({.user = "ana", .draws = limits::walk_moves, .depth = 2})),
              StartsWith("too_large"));
  EXPECT_THAT(outcome(db->drop({.graph = "none"})), StartsWith("not_found"));
  EXPECT_EQ(must(db->stats()).edges, 6);
}

TEST_P(Contract, ASequenceIsAppliedOnce) {
  Batch batch{.changes = {Add{"dee", "cup"}}, .source = "till", .sequence = 1};
  EXPECT_EQ(must(db->write(batch)).applied, 1);
  EXPECT_EQ(must(db->write(batch)).applied, 0);
  EXPECT_EQ(must(db->show({.user = "dee"})).edges.at(0).weight, 1);
}

TEST_P(Contract, ThreadsMayShareIt) {
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int thread = 0; thread < 8; ++thread) {
    threads.emplace_back([&, user = std::to_string(thread)] {
      for (int count = 1; count <= 10; ++count) {
        must(db->write(Batch{}.add(user, "cup").add("all", "cup")));
        EXPECT_EQ(must(db->show({.user = user})).edges.at(0).weight, count);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(must(db->show({.user = "all"})).edges.at(0).weight, 80);
}

TEST_P(Contract, AnImportLandsWholeOrNotAtAll) {
  BrokenRows broken;
  RowList invalid({Add{"dee", "cup"}, Add{"dee", ""}});
  RowList conflicting({Add{"dee", "cup"}, Add{"ana", "kettle", 5}});
  EXPECT_EQ(outcome(db->import({}, broken)), "io: the pipe broke");
  EXPECT_THAT(outcome(db->import({}, invalid)), StartsWith("invalid"));
  EXPECT_THAT(outcome(db->import({}, conflicting)), StartsWith("invalid"));
  EXPECT_EQ(must(db->stats()).edges, 6);

  const auto exported = must(db->export_rows());
  RowList copy(exported.rows);
  EXPECT_EQ(must(db->import({.graph = "copy"}, copy)).rows, 6);
  EXPECT_EQ(json::write(Answer{must(db->export_rows({.graph = "copy"}))}),
            json::write(Answer{exported}));
  EXPECT_EQ(must(db->drop({.graph = "copy"})).dropped, "copy");
  EXPECT_THAT(must(db->stats()).graphs, ElementsAre("default"));
}

TEST_P(Contract, EvaluatesComparesAndTunes) {
  const Evaluate request{{.top = 1}, {{"ana", {"teapot", "cup"}}}};
  EXPECT_EQ(must(db->evaluate(request)).recall, 0.5);
  EXPECT_EQ(must(db->compare(request)).algorithms.size(), 6);
  EXPECT_EQ(must(db->tune({.reset = true})).trials, 0);
}

TEST_P(Contract, CompactsChecksAndBacksUp) {
  EXPECT_GT(must(db->compact()).bytes_after, 0);
  EXPECT_EQ(must(db->check()).edges, 6);
  EXPECT_GT(must(db->backup({directory / "backup"})).files, 0);
  must(Database::restore(directory / "backup", directory / "restored"));
  EXPECT_EQ(must(must(Database::open(directory / "restored")).stats()).edges, 6);
}

TEST_P(Contract, ClassifiesSpecimens) {
  must(db->write({{Put{"a", "low", {0}}, Put{"b", "low", {1}}, Put{"c", "high", {7}},
                   Put{"d", "high", {9}}}}));
  EXPECT_EQ(must(db->classify({.vector = {6}, .k = 1})).majority.value().label, "high");
  EXPECT_EQ(must(db->neighbors({.id = "a", .k = 1})).neighbors.at(0).id, "b");
  EXPECT_EQ(must(db->validate({.k_max = 1})).steps.at(0).weighted.correct, 4);
  EXPECT_THAT(must(db->distances({.id = "b"})).rows.at(0).distances, ElementsAre(1, 0, 6, 8));
  EXPECT_THAT(outcome(db->validate({.balanced = limits::rounds + 1})), StartsWith("too_large"));
}

INSTANTIATE_TEST_SUITE_P(, Contract, testing::Values("Database", "Client"),
                         [](const auto& instance) { return instance.param; });

}  // namespace
}  // namespace forage::test
