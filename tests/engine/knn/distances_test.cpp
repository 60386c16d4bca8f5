#include <gmock/gmock.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cmath>

#include "tests/engine/knn/lab.hpp"

// The metrics, the search that rests on them, and the layout of plots.
namespace forage::test {
namespace {

using testing::HasSubstr;
using Shape = std::vector<std::vector<double>>;

double obvious_distance(Metric metric, const std::vector<double>& a, const std::vector<double>& b) {
  long double squares = 0;
  long double steps = 0;
  long double ab = 0;
  long double aa = 0;
  long double bb = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const long double x = a[i];
    const long double y = b[i];
    squares += (x - y) * (x - y);
    steps += std::abs(x - y);
    ab += x * y;
    aa += x * x;
    bb += y * y;
  }
  if (metric == Metric::cosine) return static_cast<double>(1 - ab / std::sqrt(aa * bb));
  return static_cast<double>(metric == Metric::manhattan ? steps : std::sqrt(squares));
}

/// Two clouds, their points dealt alternately.
struct Clouds {
  std::size_t width;
  double first_centre;
  double second_centre;
  double spread;
};

void expect_brute_force_neighbors(const Clouds& clouds, std::initializer_list<Metric> metrics) {
  Dice dice(clouds.width);
  const auto point = [&](std::size_t i) {
    return dice.vector(clouds.width, i % 2 == 0 ? clouds.first_centre : clouds.second_centre,
                       clouds.spread);
  };
  std::vector<Put> stored(1100);
  for (std::size_t i = 0; i < stored.size(); ++i)
    stored[i] = {.id = std::to_string(i), .vector = point(i)};
  std::vector<Unknown> unknowns(15);
  for (std::size_t i = 0; i < unknowns.size(); ++i) unknowns[i].vector = point(i);
  Lab lab(stored);

  for (const Metric metric : metrics) {
    const auto together =
        *must(lab->neighbors({.unknowns = unknowns, .k = 5, .metric = metric})).unknowns;
    for (std::size_t i = 0; i < unknowns.size(); ++i) {
      std::vector<std::pair<double, std::size_t>> all;
      all.reserve(stored.size());
      for (const Put& put : stored) {
        all.emplace_back(obvious_distance(metric, unknowns[i].vector, put.vector), all.size());
      }
      std::ranges::partial_sort(all, all.begin() + 5);
      const auto alone =
          must(lab->neighbors({.vector = unknowns[i].vector, .k = 5, .metric = metric}));
      ASSERT_EQ(ids_of(alone.neighbors), ids_of(together[i].neighbors));
      for (std::size_t place = 0; place < 5; ++place) {
        ASSERT_EQ(alone.neighbors.at(place).id, stored[all[place].second].id);
        ASSERT_NEAR(alone.neighbors[place].distance, all[place].first, 1e-9 * all[place].first);
      }
    }
  }
}

TEST(Search, AgreesWithBruteForceOnEveryInstructionSet) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    expect_brute_force_neighbors({19, 0, 0, 1},
                                 {Metric::euclidean, Metric::manhattan, Metric::cosine});
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Search, AgreesWithBruteForceFarFromTheOriginAndAtAnyScale) {
  for (const Clouds& clouds :
       {Clouds{16, 1e9, 1e9, 1e-3}, Clouds{16, 1e9, -1e9, 1e-3}, Clouds{7, 0, 3000, 1},
        Clouds{1, 0, 0, 1}, Clouds{3, 0, 0, 1e17}, Clouds{3, 0, 0, 1e-120}}) {
    SCOPED_TRACE(clouds.spread);
    expect_brute_force_neighbors(clouds, {Metric::euclidean, Metric::manhattan});
  }
}

TEST(Search, AnswersAQueryTooFarAwayForSinglePrecision) {
  Lab lab({{.id = "a", .vector = {1e-30, 0}}, {.id = "b", .vector = {0, 1e-30}}});
  EXPECT_EQ(must(lab->neighbors({.vector = {1e18, -1e18}, .k = 2})).neighbors.size(), 2);
}

TEST(Search, CopesWithACrowdOfTwins) {
  std::vector<Put> twins(9000, {.label = "same", .vector = {1}});
  for (std::size_t i = 0; i < twins.size(); ++i) twins[i].id = std::to_string(i);
  Lab lab({.sync = false, .threads = 1});
  must(lab.put(twins));
  const auto found =
      must(lab->neighbors({.unknowns = std::vector<Unknown>(130, {.vector = {1}}), .k = 3}));
  for (const auto& [id, neighbors] : *found.unknowns) {
    ASSERT_EQ(neighbors.size(), 103);
    ASSERT_DOUBLE_EQ(neighbors.back().share, 3.0 / 9000);
  }
}

TEST(Cosine, IsZeroForParallelVectorsAndUndefinedForZeros) {
  Lab lab({{.id = "a", .vector = {0.1, 0.2, 0.7}}});
  EXPECT_EQ(must(lab->neighbors({.vector = {0.3, 0.6, 2.1}, .metric = Metric::cosine}))
                .neighbors.at(0)
                .distance,
            0);
  EXPECT_THAT(outcome(lab->neighbors({.vector = {0, 0, 0}, .metric = Metric::cosine})),
              HasSubstr("all zeros"));
  EXPECT_THAT(outcome(lab->neighbors({.id = "a", .metric = Metric::partial})),
              HasSubstr("holds vectors"));
}

Shape random_shape(Dice& dice, std::size_t axes) {
  Shape shape(8);
  for (auto& landmark : shape) landmark = dice.vector(axes);
  return shape;
}

Shape moved(Shape shape, Dice& dice, double scale) {
  const std::size_t axes = shape[0].size();
  for (std::size_t a = 0; a < axes; ++a) {
    const std::size_t b = (a + 1) % axes;
    const double angle = 4 * dice.real();
    const double shift = 50 * dice.real();
    for (auto& point : shape) {
      std::tie(point[a], point[b]) =
          std::pair(std::cos(angle) * point[a] - std::sin(angle) * point[b] + shift,
                    std::sin(angle) * point[a] + std::cos(angle) * point[b]);
    }
  }
  for (auto& point : shape) {
    for (double& coordinate : point) coordinate *= scale;
  }
  return shape;
}

double shape_distance(Lab& lab, const Shape& shape, Metric metric) {
  return must(lab->neighbors({.landmarks = shape, .metric = metric})).neighbors.at(0).distance;
}

class Procrustes : public testing::TestWithParam<std::size_t> {};
INSTANTIATE_TEST_SUITE_P(Axes, Procrustes, testing::Values(2, 3));

TEST_P(Procrustes, IgnoresRotationScaleAndShift) {
  Dice dice(1);
  const Shape stored = random_shape(dice, GetParam());
  Lab lab({{.id = "a", .landmarks = stored}});
  for (int trial = 0; trial < 50; ++trial) {
    const Shape other = random_shape(dice, GetParam());
    for (const Metric metric :
         {Metric::procrustes, Metric::partial, Metric::riemannian, Metric::size_and_shape}) {
      const double scale = metric == Metric::size_and_shape ? 1 : std::exp(9 * dice.real());
      ASSERT_EQ(shape_distance(lab, moved(stored, dice, scale), metric), 0);
      ASSERT_NEAR(shape_distance(lab, moved(other, dice, scale), metric),
                  shape_distance(lab, other, metric), 1e-10);
    }
  }
}

TEST_P(Procrustes, KeepsTheDigitsOfATinyDifference) {
  Dice dice(2);
  const Shape stored = random_shape(dice, GetParam());
  Lab lab({{.id = "a", .landmarks = stored}});
  const auto nudged = [&](double by) {
    Shape shape = stored;
    shape[0][0] += by;
    return shape_distance(lab, shape, Metric::procrustes) / by;
  };
  EXPECT_NEAR(nudged(1e-9), nudged(1e-5), 1e-5);
}

TEST(Procrustes3D, TellsAShapeFromItsMirrorImage) {
  // The best rotation undoes the mirror on the two long axes, and leaves the shortest reversed.
  Shape shape{{3, 0, 0}, {-3, 0, 0}, {0, 2, 0}, {0, -2, 0}, {0, 0, 1}, {0, 0, -1}};
  Lab lab({{.id = "a", .landmarks = shape}});
  for (auto& point : shape) point[0] = -point[0];
  Dice dice(3);
  EXPECT_NEAR(shape_distance(lab, moved(shape, dice, 7), Metric::riemannian),
              std::acos((9.0 + 4 - 1) / (9 + 4 + 1)), 1e-12);
}

TEST(DistanceTable, ComesInPagesAndIsExactlySymmetric) {
  Dice dice(4);
  std::vector<Put> stored(1100);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    stored[i] = {.id = std::to_string(i), .landmarks = random_shape(dice, 2)};
  }
  Lab lab(stored);
  DistanceTable table = must(lab->distances());
  const DistanceTable rest = must(lab->distances({.cursor = table.next.value()}));
  EXPECT_EQ(rest.next, std::nullopt);
  table.rows.append_range(rest.rows);
  ASSERT_EQ(table.rows.size(), stored.size());
  for (std::size_t i = 0; i < stored.size(); ++i) {
    const std::size_t j = dice.below(stored.size());
    ASSERT_EQ(table.rows[i].id, table.ids[i]);
    ASSERT_EQ(table.rows[i].distances.at(i), 0);
    ASSERT_EQ(table.rows[i].distances.at(j), table.rows[j].distances.at(i));
  }
}

TEST(Layout, UsesTheCoordinatesOfPointsInThePlane) {
  Lab lab({{.id = "a", .vector = {1, 2}}, {.id = "b", .vector = {3, 5}}});
  const Layout layout =
      *must(lab->neighbors({.vector = {7, 8}, .metric = Metric::cosine, .layout = true})).layout;
  EXPECT_EQ(layout.explained, std::nullopt);
  EXPECT_EQ(layout.unknowns.at(0).x, 7);
  EXPECT_EQ(layout.specimens.at(1).y, 5);
}

TEST(Layout, RecoversAPlaneFromItsDistances) {
  Dice dice(5);
  std::vector<Put> stored(40);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    const double u = 2 * dice.real();
    const double v = dice.real();
    stored[i] = {.id = std::to_string(i), .vector = {u + v, u - v, u + 9}};
  }
  Lab lab(stored);
  const Layout layout = *must(lab->neighbors({.id = "0", .layout = true})).layout;
  EXPECT_NEAR(layout.explained.value(), 1, 1e-9);
  ASSERT_EQ(layout.specimens.size(), 39);
  for (const Place& place : layout.specimens) {
    EXPECT_NEAR(
        std::hypot(place.x - layout.unknowns.at(0).x, place.y - layout.unknowns[0].y),
        obvious_distance(Metric::euclidean, stored[0].vector, stored[std::stoul(place.id)].vector),
        1e-6);
  }
}

}  // namespace
}  // namespace forage::test
