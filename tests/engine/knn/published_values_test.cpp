#include <gmock/gmock.h>

#include "forage/files.hpp"
#include "tests/engine/knn/lab.hpp"

// The right values for the data sets of the KnnDist R package.
namespace forage::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::Pointwise;

void load(Lab& lab, std::string_view file, RowKind as) {
  must(import_file(*lab, public_data(file), {.as = as}));
}

template <class Field>
auto column(const Validation& validation, Accuracy ValidationStep::* vote,
            Field Accuracy::* field) {
  std::vector<Field> values(validation.steps.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = validation.steps[i].*vote.*field;
  return values;
}

class Rats : public testing::TestWithParam<RowKind> {
 protected:
  void SetUp() override {
    REQUIRE_PUBLIC_DATA();
    load(lab, GetParam() == RowKind::landmarks ? "rats/landmarks.tps" : "rats/distances.csv.gz",
         GetParam());
    load(lab, "rats/labels.csv", RowKind::labels);
  }

  Lab lab;
};
INSTANTIATE_TEST_SUITE_P(From, Rats, testing::Values(RowKind::landmarks, RowKind::distances),
                         [](const auto& row) {
                           return boost::describe::enum_to_string(row.param, "");
                         });

TEST_P(Rats, ValidateAsInThePackage) {
  const Validation result = must(lab->validate());
  EXPECT_EQ(result.specimens, 395);
  EXPECT_THAT(column(result, &ValidationStep::majority, &Accuracy::correct),
              ElementsAre(211, 138, 189, 203, 202, 203, 202, 204, 214, 215));
  EXPECT_THAT(column(result, &ValidationStep::weighted, &Accuracy::correct),
              ElementsAre(211, 211, 219, 226, 229, 236, 233, 238, 235, 233));
  EXPECT_EQ(result.best.majority.k, 10);
  EXPECT_EQ(result.best.weighted.k, 8);
}

TEST_P(Rats, ValidateBalancedAsInThePackage) {
  // The package's figures are one run of 100 rounds, and lie up to 0.009 below the long-run means.
  // That leaves no room for a second run's luck, so this takes many more.
  const Validation result = must(lab->validate({.balanced = 10'000}));
  EXPECT_EQ(result.sample_size, 13);
  EXPECT_THAT(
      column(result, &ValidationStep::majority, &Accuracy::accuracy),
      Pointwise(DoubleNear(0.01), {.496, .278, .413, .436, .455, .450, .458, .462, .471, .467}));
  EXPECT_THAT(
      column(result, &ValidationStep::weighted, &Accuracy::accuracy),
      Pointwise(DoubleNear(0.01), {.496, .496, .509, .524, .530, .536, .537, .544, .544, .545}));
}

TEST_P(Rats, AreIdentifiedAsInThePackage) {
  const Classification first = must(lab->classify({.id = "C0044"}));
  EXPECT_EQ(first.majority->label, "R. argentiventer");
  EXPECT_EQ(first.weighted->label, "R. argentiventer");

  const std::string id = must(lab->distances({.id = "C0044"})).ids.at(23);
  const Classification tied = must(lab->classify({.id = id}));
  EXPECT_EQ(tied.majority->label, std::nullopt);
  EXPECT_THAT(tied.majority->tied, ElementsAre("R. argentiventer", "R. tanezumi"));
  EXPECT_EQ(tied.weighted->label, "R. argentiventer");
}

TEST(RatShapes, AreAsFarApartAsPublished) {
  REQUIRE_PUBLIC_DATA();
  Lab shapes;
  load(shapes, "rats/landmarks.tps", RowKind::landmarks);
  const auto to_second = [&](Metric metric) {
    return must(shapes->distances({.id = "C0044", .metric = metric})).rows.at(0).distances.at(1);
  };
  EXPECT_NEAR(to_second(Metric::procrustes), 0.0654677976611, 1e-12);
  EXPECT_NEAR(to_second(Metric::partial), 0.0655029382363, 1e-12);
  EXPECT_NEAR(to_second(Metric::riemannian), 0.0655146542756, 1e-12);
  EXPECT_NEAR(to_second(Metric::size_and_shape), 357.202534231, 1e-8);

  Lab table;
  load(table, "rats/distances.csv.gz", RowKind::distances);
  const DistanceTable computed = must(shapes->distances());
  const DistanceTable published = must(table->distances());
  ASSERT_EQ(computed.ids, published.ids);
  for (std::size_t row = 0; row < 395; ++row) {
    ASSERT_THAT(computed.rows.at(row).distances,
                Pointwise(DoubleNear(1e-11), published.rows.at(row).distances));
  }
}

TEST(Birdsong, IsRightButForTwoSongsAtEveryK) {
  REQUIRE_PUBLIC_DATA();
  Lab lab;
  load(lab, "birdsong/distances.csv", RowKind::distances);
  load(lab, "birdsong/labels.csv", RowKind::labels);
  const Validation result = must(lab->validate());
  EXPECT_EQ(result.specimens, 116);
  EXPECT_EQ(result.steps.size(), 10);
  EXPECT_THAT(column(result, &ValidationStep::majority, &Accuracy::correct), Each(114));
  EXPECT_THAT(column(result, &ValidationStep::weighted, &Accuracy::correct), Each(114));
}

TEST(Dots, TieAtSixNeighboursAndNotAtSeven) {
  REQUIRE_PUBLIC_DATA();
  Lab lab;
  load(lab, "dots/points.csv", RowKind::vectors);
  const Classification six = must(lab->classify({.id = "1", .k = 6}));
  EXPECT_THAT(six.majority->tied, ElementsAre("blue", "red"));
  EXPECT_EQ(six.weighted->label, "red");
  const Classification seven = must(lab->classify({.id = "1", .k = 7}));
  EXPECT_EQ(seven.majority->label, "red");
  EXPECT_EQ(seven.weighted->label, "red");
}

}  // namespace
}  // namespace forage::test
