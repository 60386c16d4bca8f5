#include <gmock/gmock.h>

#include <atomic>
#include <cmath>
#include <map>
#include <thread>

#include "engine/json/codec.hpp"
#include "tests/engine/knn/lab.hpp"

// Collections as stored data: written live, imported, exported, and kept to the database's
// promises.
namespace forage::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<Put> exported(Lab& lab, RowKind as) {
  std::vector<Put> specimens;
  for (std::optional<std::uint64_t> cursor = 0; cursor;) {
    const Exported page = must(lab->export_rows({.as = as, .cursor = *cursor}));
    for (const Change& row : page.rows) specimens.push_back(std::get<Put>(row));
    cursor = page.next;
  }
  return specimens;
}

std::string nearest_to(Lab& lab, std::vector<double> vector) {
  return must(lab->neighbors({.vector = std::move(vector), .k = 1})).neighbors.at(0).id;
}

TEST(Collection, ShowsEachWriteToTheNextQuery) {
  Lab lab({{.id = "a", .label = "cat", .vector = {0}}, {.id = "b", .vector = {10}}});
  EXPECT_EQ(nearest_to(lab, {4}), "a");
  must(lab.put({{.id = "b", .vector = {5}}}));
  EXPECT_EQ(nearest_to(lab, {4}), "b");
  must(lab.put({{.id = "b", .label = "dog"}}));
  EXPECT_EQ(must(lab->classify({.vector = {4}, .k = 1})).majority->label, "dog");
  must(lab->write({.changes = {Forget{.id = "b"}}}));
  EXPECT_EQ(nearest_to(lab, {4}), "a");
  EXPECT_EQ(must(lab->stats()).specimens, 1);
}

TEST(Collection, AndGraphChangeTogetherOrNotAtAll) {
  Lab lab({{.id = "a", .vector = {0}}});
  EXPECT_THAT(outcome(lab->write(Batch{}
                                     .add("ana", "tea")
                                     .then(Put{.id = "b", .vector = {1}})
                                     .then(Put{.id = "c", .label = "x"}))),
              HasSubstr("no specimen \"c\" to label"));
  EXPECT_THAT(outcome(lab->write(Batch{}.add("ana", "tea").then(Put{.id = "b", .vector = {1, 2}}))),
              HasSubstr("a vector of 2 numbers, but"));
  EXPECT_EQ(must(lab->stats()).edges, 0);
  EXPECT_EQ(must(lab->stats()).specimens, 1);

  must(lab->write(Batch{}.add("ana", "tea").then(Put{.id = "b", .vector = {1}})));
  EXPECT_EQ(must(lab->stats()).edges, 1);
  EXPECT_EQ(must(lab->stats()).specimens, 2);
}

TEST(Collection, RefusesOneBatchOfAGroupAndKeepsTheRest) {
  Lab lab;
  const auto results =
      lab->write_each(std::vector<Batch>{{.changes = {Put{.id = "a", .vector = {1}}}},
                                         {.changes = {Put{.id = "b", .vector = {1, 2}}}},
                                         {.changes = {Put{.id = "a", .label = "x"}}}});
  EXPECT_TRUE(results.at(0) && !results.at(1) && results.at(2));
  EXPECT_EQ(exported(lab, RowKind::labels).at(0).label, "x");
}

/// Points on a line, stored as vectors or as their distances.
class LiveCollection : public testing::TestWithParam<RowKind> {
 protected:
  Change random_change() {
    const std::string id = std::to_string(dice.below(GetParam() == RowKind::vectors ? 700 : 50));
    if (dice.below(4) == 0) {
      model.erase(id);
      return Forget{.id = id};
    }
    model[id] = dice.real();
    if (GetParam() == RowKind::vectors) return Put{.id = id, .vector = {model[id]}};
    Put put{.id = id};
    for (const auto& [other, x] : model) put.distances[other] = std::abs(x - model[id]);
    return put;
  }

  void expect_as_model() {
    ASSERT_EQ(must(lab->stats()).specimens, model.size());
    if (model.empty()) return;
    const auto& [id, x] =
        *std::next(model.begin(), static_cast<std::ptrdiff_t>(dice.below(model.size())));
    const DistanceTable table = must(lab->distances({.id = id}));
    ASSERT_EQ(table.ids.size(), model.size());
    for (std::size_t i = 0; i < model.size(); ++i) {
      ASSERT_DOUBLE_EQ(table.rows.at(0).distances[i], std::abs(x - model.at(table.ids[i])));
    }
  }

  Lab lab;
  Dice dice{9};
  std::map<std::string, double> model;
};
INSTANTIATE_TEST_SUITE_P(Of, LiveCollection, testing::Values(RowKind::vectors, RowKind::distances),
                         [](const auto& row) {
                           return boost::describe::enum_to_string(row.param, "");
                         });

TEST_P(LiveCollection, FollowsAPlainMapThroughRandomWrites) {
  for (int step = 1; step <= 400; ++step) {
    Batch batch;
    for (auto count = GetParam() == RowKind::vectors ? 1 + dice.below(9) : 1; count > 0; --count) {
      batch.then(random_change());
    }
    must(lab->write(batch));
    if (step % 150 == 0) lab.reopen();
    ASSERT_NO_FATAL_FAILURE(expect_as_model()) << "step " << step;
  }
  EXPECT_EQ(must(lab->check()).specimens, model.size());

  Lab copy;
  must(copy.import(GetParam(), exported(lab, GetParam())));
  EXPECT_EQ(json::write(must(copy->run(Distances{}))), json::write(must(lab->run(Distances{}))));
}

TEST(Collection, LargerThanMemoryGivesTheSameAnswers) {
  Dice dice(2);
  std::vector<Put> specimens(6000);
  for (std::size_t i = 0; i < specimens.size(); ++i) {
    specimens[i] = {
        .id = std::to_string(i), .label = std::to_string(i % 3), .vector = dice.vector(400)};
  }
  Lab lab({.memory_bytes = 16 << 20});
  must(lab.import(RowKind::vectors, specimens));
  const Classify request{.unknowns = {{.id = "5"}, {.id = "5999"}, {.vector = dice.vector(400)}}};
  const std::string cramped = json::write(must(lab->run(request)));
  EXPECT_EQ(json::write(must(lab->run(request))), cramped);
  lab.reopen();
  EXPECT_EQ(json::write(must(lab->run(request))), cramped);
  EXPECT_EQ(exported(lab, RowKind::vectors).at(5999).vector, specimens.back().vector);
}

TEST(Collection, IsNeverSeenHalfWritten) {
  // The two ends lie on different pages, and each batch moves them together.
  std::vector<Put> specimens(600, {.vector = {-5}});
  for (std::size_t i = 0; i < specimens.size(); ++i) specimens[i].id = std::to_string(i);
  Lab lab(specimens);
  std::atomic<bool> done = false;
  const std::jthread reader([&] {
    while (!done) EXPECT_EQ(must(lab->distances({.id = "0"})).rows.at(0).distances.back(), 0);
  });
  for (int step = 0; step < 300; ++step) {
    const std::vector<double> at{static_cast<double>(step)};
    EXPECT_TRUE(lab.put({{.id = "0", .vector = at}, {.id = "599", .vector = at}}));
  }
  done = true;
}

TEST(Collection, ForgetsAnIdFromEveryFile) {
  const std::string secret = "Qz7-Wm3#Kp9!Xv5";
  Lab lab({{.id = secret, .distances = {{"b", 1}}}, {.id = "b", .distances = {{secret, 1}}}});
  const auto files_with_it = [&] {
    return std::ranges::count_if(std::filesystem::recursive_directory_iterator(lab.path()),
                                 [&](const auto& file) {
                                   return file.is_regular_file() && contents(file).contains(secret);
                                 });
  };
  lab.reopen();
  ASSERT_GT(files_with_it(), 0);
  must(lab->write({.changes = {Forget{.id = secret}}}));
  must(lab->compact());
  EXPECT_EQ(files_with_it(), 0);
}

TEST(Collection, IsDroppedAloneAndCanStartAgain) {
  Lab lab({{.id = "a", .vector = {0}}});
  must(lab->write({.changes = {Put{.id = "b", .vector = {0}}}, .collection = "kept"}));
  must(lab->write({.changes = {Forget{.id = "b"}}, .collection = "never made"}));
  EXPECT_EQ(nearest_to(lab, {0}), "a");
  must(lab->drop({.collection = "default"}));
  EXPECT_THAT(must(lab->stats()).collections, ElementsAre("kept"));
  EXPECT_THAT(outcome(lab->drop({.collection = "default"})), HasSubstr("not_found"));
  must(lab.put({{.id = "c", .vector = {0, 0}}}));
  EXPECT_EQ(nearest_to(lab, {0, 0}), "c");
  EXPECT_EQ(must(lab->check()).specimens, 2);
}

TEST(Collection, ExportsLandmarksAsTheyWereGiven) {
  const Put shape{.id = "a", .label = "x", .landmarks = {{1, 2, 3}, {4, 5, 6.5}}};
  Lab lab({shape});
  EXPECT_EQ(json::write(Change(exported(lab, RowKind::landmarks).at(0))),
            json::write(Change(shape)));
  EXPECT_THAT(outcome(lab->export_rows({.as = RowKind::vectors})), HasSubstr("--as landmarks"));
  EXPECT_THAT(outcome(lab.import(RowKind::vectors, {shape})), HasSubstr("import of vectors"));
  EXPECT_THAT(
      outcome(lab.put({{.id = "b", .landmarks = {{1, 2}, {3, 4}, {5, 0}}}})),
      HasSubstr(
          "has 3 landmarks in 2D, but each in the collection \"default\" has 2 landmarks in 3D"));
}

TEST(TableOfDistances, MustBeSquareSymmetricAndComplete) {
  using Row = std::map<std::string, double>;
  Lab lab;
  const auto import = [&](const Row& a, const Row& b) {
    return outcome(
        lab.import(RowKind::distances, {{.id = "a", .distances = a}, {.id = "b", .distances = b}}));
  };
  EXPECT_THAT(import({{"a", 0}, {"b", 1}}, {{"a", 2}, {"b", 0}}), HasSubstr("not symmetric"));
  EXPECT_THAT(import({{"a", 0}}, {{"a", 2}}), HasSubstr("must be square"));
  EXPECT_THAT(import({{"a", 0}, {"b", 1}, {"c", 1}}, {{"a", 1}, {"b", 0}, {"c", 1}}),
              HasSubstr("must be square"));
  EXPECT_THAT(import({{"a", 0}, {"b", -1}}, {{"b", 0}}), HasSubstr("negative"));
  EXPECT_THAT(import({{"a", 1}, {"b", 0.5}}, {{"b", 1}}), HasSubstr("similarities"));
  EXPECT_THAT(import({{"a", 0}}, {{"b", 0}}), HasSubstr("between \"b\" and \"a\" is missing"));
  EXPECT_THAT(must(lab->stats()).collections, IsEmpty());

  EXPECT_EQ(import({{"a", 0}, {"b", 1}}, {{"a", 1 + 1e-9}, {"b", 0}}), "ok");
  EXPECT_THAT(outcome(lab.put({{.id = "c", .distances = {{"a", 1}}}})), HasSubstr("is missing"));
  EXPECT_THAT(outcome(lab->neighbors({.distances = {{"a", 1}}})), HasSubstr("to \"b\" is missing"));
  EXPECT_THAT(outcome(lab->neighbors({.distances = {{"z", 1}}})),
              HasSubstr("not in the collection"));
  EXPECT_THAT(ids_of(must(lab->neighbors({.distances = {{"a", 2}, {"b", 1}}})).neighbors),
              ElementsAre("b", "a"));
}

TEST(TableOfDistances, IsFoldedInStripsWhenMemoryIsShort) {
  std::vector<Put> rows(560);
  for (int i = 0; i < std::ssize(rows); ++i) {
    rows[i].id = std::to_string(i);
    for (int j = i; j < std::ssize(rows); ++j) rows[i].distances[std::to_string(j)] = j * j - i * i;
  }
  Lab lab({.memory_bytes = 16 << 20});
  must(lab.import(RowKind::distances, rows));
  const std::vector<double> last = must(lab->distances({.id = "559"})).rows.at(0).distances;
  for (int i = 0; i < 560; ++i) ASSERT_EQ(last.at(i), 559 * 559 - i * i);
}

}  // namespace
}  // namespace forage::test
