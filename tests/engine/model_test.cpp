#include <gtest/gtest.h>

#include <algorithm>
#include <ranges>

#include "tests/support/graph_model.hpp"
#include "tests/support/random_changes.hpp"
#include "tests/support/scratch_database.hpp"

namespace forage::test {
namespace {

/// So little that rows are evicted within a query, sorts spill, and most imports become files.
constexpr std::uint64_t tiny_memory = 128 << 10;

void expect_row(const Shown& shown, const GraphModel::Row& expected) {
  ASSERT_EQ(shown.total, expected.size());
  ASSERT_EQ(shown.edges.size(), expected.size());
  for (const ShownEdge& edge : shown.edges) {
    ASSERT_TRUE(expected.contains(edge.id)) << edge.id;
    EXPECT_EQ(edge.weight, expected.at(edge.id).weight);
    EXPECT_EQ(edge.time, expected.at(edge.id).time);
  }
}

/// Three graphs that take the same steps: plain maps; a database that is starved, reopened and
/// compacted; and one with ample memory, whose cache is only ever patched.
class Model : public testing::Test {
 protected:
  void step() {
    const unsigned dice = random.below(1000);
    if (dice < 5) {
      starved.reopen();
    } else if (dice < 8) {
      must(starved->compact());
    } else if (dice < 10) {
      write({Expire{Time{std::chrono::seconds{1000 + random.below(1000)}}}});
    } else if (dice < 25) {
      import();
    } else if (dice < 600) {
      write(random.changes(1 + random.below(dice < 50 ? 200 : 4)));
    } else if (dice < 800) {
      compare_rows();
    } else {
      compare_answers(random.query());
    }
  }

  void write(const std::vector<Change>& changes) {
    model.apply(changes);
    starved.write(changes);
    ample.write(changes);
  }

  void import() {
    const unsigned way = random.below(3);
    const Import request{.accumulate = way == 0, .replace = way == 1};
    std::vector<Change> rows = random.edges(way == 2 ? 5 : 10 + random.below(1500));
    if (random.below(4) == 0) std::get<Add>(rows.front()).time.reset();
    const bool accepted = model.import_edges(request, rows);
    ASSERT_EQ(starved.import(rows, request).has_value(), accepted);
    ASSERT_EQ(ample.import(rows, request).has_value(), accepted);
  }

  void compare_rows() {
    const std::string user = random.user();
    const std::string item = random.item();
    for (ScratchDatabase* database : {&starved, &ample}) {
      expect_row(must((*database)->show({.user = user})), model.items_of(user));
      const Shown shown = must((*database)->show({.item = item}));
      expect_row(shown, model.users_of(item));
      EXPECT_EQ(shown.weight.value_or(1), model.item_weight(item));
      EXPECT_EQ(shown.hidden.value_or(false), model.hidden.contains(item));
    }
  }

  void compare_answers(const Recommend& query) {
    const Recommendations answer = must(starved->recommend(query));
    ASSERT_EQ(summary(answer), summary(must(ample->recommend(query))));
    const GraphModel::Row seen = model.items_of(*query.user);
    for (const Scored& item : answer.items) {
      const auto degree = static_cast<double>(likes(model.users_of(item.id)).size());
      EXPECT_FALSE(seen.contains(item.id) || model.hidden.contains(item.id) || degree == 0);
      if (answer.algorithm != Algorithm::popular) continue;
      EXPECT_EQ(item.score, degree * model.item_weight(item.id));
    }
  }

  void compare_everything() {
    std::set<std::string> items;
    std::size_t edges = 0;
    for (const auto& [user, row] : model.edges) {
      items.insert_range(row | std::views::keys);
      edges += row.size();
    }
    for (ScratchDatabase* database : {&starved, &ample}) {
      ASSERT_EQ(contents_of(**database), model.contents());
      ASSERT_EQ(must((*database)->check()).edges, edges);
      const Statistics statistics = must((*database)->stats());
      EXPECT_EQ(statistics.users, model.edges.size());
      EXPECT_EQ(statistics.items, items.size());
      EXPECT_LE(statistics.cache.bytes, statistics.cache.capacity_bytes);
    }
  }

  RandomChanges random{1};
  GraphModel model;
  ScratchDatabase starved{{.memory_bytes = tiny_memory, .sync = false}};
  ScratchDatabase ample;
};

TEST_F(Model, AgreesWithPlainMapsOverTenThousandSteps) {
  for (int number = 1; number <= 10'000 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    step();
    if (number % 500 == 0) compare_everything();
  }
}

TEST_F(Model, HubsSplitAndEmptyAndFillAgain) {
  for (int round = 0; round < 3; ++round) {
    std::vector<Change> removals;
    for (unsigned user = 0; user < 700; ++user) {
      const std::string name = "u" + std::to_string(user * 37 % 700);
      write({Add{name, "hub", 1, random.time()}});
      removals.emplace_back(Remove{name, "hub"});
      if (user % 50 == 0)
        compare_answers({.user = "nobody", .items = {"hub"}, .algorithm = Algorithm::bird});
    }
    compare_everything();
    for (const auto piece : removals | std::views::chunk(round == 0 ? 700 : 90)) {
      write({piece.begin(), piece.end()});
      expect_row(must(ample->show({.item = "hub"})), model.users_of("hub"));
    }
    compare_everything();
  }
}

TEST_F(Model, AGraphOutgrowsItsTables) {
  for (unsigned user = 0; user < 5000; user += 50) {
    Batch batch;
    for (unsigned i = user; i < user + 50; ++i) {
      batch.add("u" + std::to_string(i), "i" + std::to_string(i / 2), 1, random.time());
      batch.add("u" + std::to_string(i), "i0", 1, random.time());
    }
    write(batch.changes);
    compare_answers(random.query());
  }
  compare_everything();
}

TEST_F(Model, AnImportAndSingleWritesGiveIdenticalAnswers) {
  const std::vector<Change> rows = random.edges(6000);
  model.apply(rows);
  must(starved.import(rows));
  for (const Change& row : rows) ample.write({row});
  compare_everything();
  for (int query = 0; query < 200; ++query) compare_answers(random.query());
}

TEST_F(Model, OneBatchAndManyGiveIdenticalAnswers) {
  const std::vector<Change> changes = RandomChanges(2, 40, 40).changes(3000);
  model.apply(changes);
  starved.write(changes);
  for (const Change& change : changes) ample.write({change});
  compare_everything();
  for (int query = 0; query < 200; ++query) compare_answers(random.query());
}

}  // namespace
}  // namespace forage::test
