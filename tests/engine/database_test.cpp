// Opening, writing, importing and looking after a database.

#include <gmock/gmock.h>

#include <atomic>
#include <fstream>
#include <thread>

#include "tests/support/graph_model.hpp"
#include "tests/support/random_changes.hpp"
#include "tests/support/scratch_database.hpp"

namespace forage::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

double weight(Database& database, const std::string& user) {
  return must(database.show({.user = user})).edges.at(0).weight;
}

std::map<fs::path, std::string> files_in(const fs::path& directory) {
  std::map<fs::path, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    if (entry.is_regular_file()) files[entry.path()] = contents(entry.path());
  }
  return files;
}

TEST(Opening, OnlyCreatingMakesADatabaseAndOnlyWhereNothingElseIs) {
  const TemporaryDirectory directory;
  for (const Access access : {Access::read, Access::write}) {
    EXPECT_THAT(outcome(Database::open(directory / "typo", {.access = access})),
                StartsWith("not_found"));
    EXPECT_THAT(outcome(Database::open(directory.path(), {.access = access})),
                StartsWith("not_found"));
  }
  EXPECT_TRUE(fs::is_empty(directory.path()));
  EXPECT_THAT(outcome(Database::open(directory.file("ratings.csv", "x"))), HasSubstr("is a file"));
  EXPECT_THAT(outcome(Database::open(directory.path())), HasSubstr("holds other files"));
}

TEST(Opening, ANewerFormatIsRefusedUntouched) {
  ScratchDatabase database;
  database.close();
  std::ofstream(database.path() / "FORMAT") << "forage format 2\n";
  const auto before = files_in(database.path());
  EXPECT_THAT(outcome(Database::open(database.path())), HasSubstr("has format 2"));
  EXPECT_EQ(files_in(database.path()), before);
}

TEST(Opening, ReadersShareADatabaseAndAWriterHasItAlone) {
  ScratchDatabase database({.address = "tcp://127.0.0.1:7411"});
  const auto open = [&](Access access) {
    return Database::open(database.path(), {.access = access, .lock_wait = {}});
  };
  EXPECT_THAT(outcome(open(Access::read)),
              testing::AllOf(StartsWith("busy"), HasSubstr("use tcp://127.0.0.1:7411")));
  database.close();

  Database reader = must(open(Access::read));
  EXPECT_EQ(outcome(open(Access::read)), "ok");
  EXPECT_THAT(outcome(open(Access::write)), HasSubstr("is being read by another process"));
  EXPECT_THAT(outcome(reader.write(Batch{}.add("ana", "kettle"))), HasSubstr("only for reading"));
}

TEST(Writing, ABatchWithABadChangeChangesNothing) {
  ScratchDatabase database;
  EXPECT_THAT(outcome(database->write(Batch{}.add("ana", "kettle").add("", "teapot"))),
              StartsWith("invalid"));
  EXPECT_THAT(contents_of(*database), IsEmpty());
}

TEST(Writing, ASequenceCountsOnceForEachSource) {
  ScratchDatabase database;
  const auto batch = [](const char* source, std::uint64_t sequence) {
    return Batch{.source = source, .sequence = sequence}.add("ana", "kettle");
  };
  std::vector<std::uint64_t> applied;
  for (const auto& result : database->write_each(
           std::array{batch("till", 0), batch("till", 0), batch("till", 5), batch("web", 1)})) {
    applied.push_back(result.value().applied);
  }
  EXPECT_THAT(applied, ElementsAre(1, 0, 1, 1));
  database.reopen();
  EXPECT_EQ(must(database->write(batch("till", 4))).applied, 0U);
  EXPECT_EQ(must(database->sequence("till")), 5U);
  EXPECT_EQ(weight(*database, "ana"), 3);
}

TEST(Writing, ExpirySparesUndatedEdgesAndAWriteIsDatedNow) {
  ScratchDatabase database;
  const Time then{std::chrono::seconds{100}};
  must(database.import(
      {Add{"ana", "undated"}, Add{"ana", "old", 1, then}, Add{"ana", "renewed", 1, then}}));
  database.write({Add{"ana", "renewed"}});
  EXPECT_EQ(must(database->write({.changes = {Expire{then + std::chrono::years{50}}}})).expired,
            1U);
  EXPECT_EQ(must(database->show({.user = "ana"})).total, 2U);
}

TEST(Importing, ADifferentStoredEdgeStopsItUntilToldWhatToDo) {
  ScratchDatabase database;
  const std::vector<Change> monday{Add{"ana", "kettle"}, Add{"ana", "kettle", 2}};
  const std::vector<Change> tuesday{Add{"ana", "kettle", 4}, Add{"ben", "kettle"}};
  for (int twice = 0; twice < 2; ++twice) must(database.import(monday));
  EXPECT_THAT(outcome(database.import(tuesday)), HasSubstr(R"("ana" already has item "kettle")"));
  EXPECT_THAT(contents_of(*database), ElementsAre("edge ana kettle 3 undated"));

  EXPECT_FALSE(must(database.import(tuesday, {.accumulate = true})).repeated);
  EXPECT_TRUE(must(database.import(tuesday, {.accumulate = true})).repeated);
  EXPECT_TRUE(must(database.import(monday, {.accumulate = true})).repeated);
  EXPECT_EQ(weight(*database, "ana"), 7);
  must(database.import(tuesday, {.replace = true}));
  EXPECT_EQ(weight(*database, "ana"), 4);
}

TEST(Importing, NumberedUsersNeverMergeWithOthers) {
  ScratchDatabase database;
  const Import baskets{.numbered_users = true};
  for (int twice = 0; twice < 2; ++twice)
    must(database.import({Add{"0", "a"}, Add{"0", "b"}}, baskets));
  EXPECT_THAT(outcome(database.import({Add{"0", "a"}}, baskets)), HasSubstr("--user-prefix"));
  EXPECT_THAT(outcome(database.import({Add{"0", "a"}, Add{"0", "b"}, Add{"0", "c"}}, baskets)),
              HasSubstr("--user-prefix"));
}

TEST(Importing, ANodesTagRowsAddUpAndReplaceTheStoredOnes) {
  ScratchDatabase database;
  database.write({Tag{.item = "kettle", .tags = {"old"}}, Tag{.item = "cup", .tags = {"old"}}});
  must(database.import(
      {Tag{.item = "kettle", .tags = {"steel"}}, Tag{.item = "kettle", .tags = {"red"}}},
      {.as = RowKind::item_tags}));
  EXPECT_THAT(contents_of(*database),
              ElementsAre("tag cup old", "tag kettle red", "tag kettle steel"));
}

TEST(Admin, AForgottenIdIsInNoFileAfterCompacting) {
  ScratchDatabase database({.memory_bytes = 1 << 20});
  const std::string imported = "Zq8#imported-Wm3";
  const std::string written = "Kx5#written-Pv9";
  const auto files_with = [&](const std::string& id) {
    return std::ranges::count_if(files_in(database.path()),
                                 [&](const auto& file) { return file.second.contains(id); });
  };
  std::vector<Change> rows = RandomChanges(11).edges(20'000);
  rows.emplace_back(Add{imported, "i0"});
  must(database.import(rows));
  database.write(
      {Add{"u0", written}, Befriend{"u0", imported}, Tag{.item = written, .tags = {"t"}}});
  ASSERT_GT(files_with(imported), 0);
  ASSERT_GT(files_with(written), 0);

  const Recommend everything{
      .items = {"i0"}, .algorithm = Algorithm::tanimoto, .top = 9999, .top_users = 9999, .k = 9999};
  const auto answer = [&] { return summary(must(database->recommend(everything))); };
  ASSERT_TRUE(answer().contains(imported) && answer().contains(written));
  database.write({Forget{.user = imported}, Forget{.item = written}});
  EXPECT_FALSE(answer().contains(imported) || answer().contains(written));
  must(database->compact());
  EXPECT_EQ(files_with(imported), 0);
  EXPECT_EQ(files_with(written), 0);
  EXPECT_THAT(must(database->show({.user = "u0"})).friends.value(), IsEmpty());
}

TEST(Admin, ABackupRestoresWholeAndOverwritesNothing) {
  ScratchDatabase database;
  const TemporaryDirectory directory;
  RandomChanges random(12);
  for (const char* restored : {"first", "second"}) {
    database.write(random.changes(500));
    EXPECT_GT(must(database->backup({directory / "backup"})).bytes, 0U);
    must(Database::restore(directory / "backup", directory / restored));
    Database copy = must(Database::open(directory / restored, {.access = Access::read}));
    EXPECT_EQ(contents_of(copy), contents_of(*database));
    must(copy.backup({directory / "backup"}));
  }
  EXPECT_THAT(outcome(Database::restore(directory / "backup", directory / "first")),
              HasSubstr("never overwrites"));
  EXPECT_THAT(outcome(Database::restore(directory / "backup", directory.path())),
              HasSubstr("holds other files"));
  EXPECT_THAT(outcome(Database::open(directory / "backup")), HasSubstr("is a backup"));
  EXPECT_THAT(outcome(ScratchDatabase()->backup({directory / "backup"})),
              HasSubstr("something other than a backup of this"));
}

TEST(Admin, ADamagedBackupIsNotRestored) {
  ScratchDatabase database;
  const TemporaryDirectory directory;
  database.write({Add{"ana", "kettle"}});
  must(database->backup({directory / "backup"}));
  const fs::path file = fs::directory_iterator(directory / "backup/shared_checksum")->path();
  std::fstream(file, std::ios::in | std::ios::out).seekp(10).put('?');
  EXPECT_THAT(outcome(Database::restore(directory / "backup", directory / "copy")),
              StartsWith("corrupt"));
  EXPECT_THAT(outcome(Database::open(directory / "copy", {.access = Access::read})),
              StartsWith("not_found"));
}

TEST(Admin, DroppingAGraphLeavesTheOthers) {
  ScratchDatabase database;
  const std::vector<Change> rows{Add{"ana", "kettle"}};
  for (const char* graph : {"default", "films", "music"})
    must(database.import(rows, {.graph = graph}));
  must(database->drop({.graph = "films"}));
  EXPECT_THAT(must(database->stats()).graphs, ElementsAre("default", "music"));
  EXPECT_THAT(outcome(database->drop({.graph = "films"})), StartsWith("not_found"));
  EXPECT_THAT(outcome(database->drop({})), StartsWith("invalid"));

  EXPECT_FALSE(must(database.import(rows, {.accumulate = true, .graph = "films"})).repeated);
  database.reopen();
  EXPECT_EQ(must(database->check()).edges, 3U);
}

/// The parameter is the memory budget. Run these under ThreadSanitizer too.
class Together : public testing::TestWithParam<std::uint64_t> {
 protected:
  /// Runs `work` over and over until the thread is destroyed.
  static std::jthread repeat(std::uint64_t seed, std::function<void(RandomChanges&)> work) {
    return std::jthread([seed, work = std::move(work)](const std::stop_token& stop) {
      for (RandomChanges random(seed); !stop.stop_requested();) EXPECT_NO_THROW(work(random));
    });
  }

  ScratchDatabase database{{.memory_bytes = GetParam(), .sync = false}};
};

TEST_P(Together, AWriteIsVisibleToTheVeryNextQuery) {
  must(database.import(RandomChanges(13).edges(8000)));
  const auto read = [&](RandomChanges& random) { must(database->recommend(random.query())); };
  const std::array others{
      repeat(1, read), repeat(2, read),
      repeat(3, [&](RandomChanges& random) { database.write(random.changes(20)); }),
      repeat(4, [&](RandomChanges& random) {
        must(database.import(random.edges(3000), {.accumulate = true}));
        if (random.below(4) == 0) must(database->compact());
        must(database->check());
      })};

  for (int round = 1; round <= 60; ++round) {
    const std::string item = "new" + std::to_string(round);
    database.write({Add{"own", "anchor"}, Add{"own", item}, Weigh{item, 1e9 * round}});
    const auto first = [&](Algorithm algorithm) {
      return ids(
          must(database->recommend({.items = {"anchor"}, .algorithm = algorithm, .top = 1})).items);
    };
    EXPECT_THAT(first(Algorithm::popular), ElementsAre(item));
    EXPECT_THAT(first(Algorithm::spread), ElementsAre(item));
    EXPECT_THAT(first(Algorithm::emu), ElementsAre(item));
    database.write({Weigh{item, 0}});
    EXPECT_THAT(first(Algorithm::bird), IsEmpty());
  }
}

TEST_P(Together, NoWriteIsLostToAnImportOrToAnother) {
  std::atomic<int> adds = 0;
  {
    const auto add = [&](RandomChanges& random) {
      database.write({Add{"ana", "hub"}, Add{random.user(), "hub"}});
      ++adds;
    };
    const std::array writers{repeat(1, add), repeat(2, add), repeat(3, add)};
    for (RandomChanges random(14); adds < 2000; ++adds) {
      std::vector<Change> rows = random.edges(3000);
      rows.emplace_back(Add{"ana", "hub"});
      must(database.import(rows, {.accumulate = true}));
    }
  }
  EXPECT_EQ(weight(*database, "ana"), adds);
  must(database->check());
}

INSTANTIATE_TEST_SUITE_P(, Together, testing::Values(256 << 10, 1 << 30));

}  // namespace
}  // namespace forage::test
