#pragma once

#include <boost/describe.hpp>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Nearest neighbours in a collection of specimens. Put and Forget, in changes.hpp, write them.
namespace forage {

/// The first three compare vectors and the rest landmarks; each kind's first is its default. A
/// collection of distances takes none.
enum class Metric : std::uint8_t {
  euclidean,
  manhattan,
  cosine,
  procrustes,
  partial,
  riemannian,
  size_and_shape,
};
BOOST_DESCRIBE_ENUM(Metric, euclidean, manhattan, cosine, procrustes, partial, riemannian,
                    size_and_shape)

/// When labels draw level: list them, abstain, or pick one by the seed.
enum class Ties : std::uint8_t { report, remove, random };
BOOST_DESCRIBE_ENUM(Ties, report, remove, random)

/// One of many specimens to ask about. With a measurement, `id` only names it in the answer;
/// without one, it is a stored specimen, which is left out of its own neighbours.
struct Unknown {
  std::string id{};
  std::vector<double> vector{};
  std::vector<std::vector<double>> landmarks{};
  std::map<std::string, double> distances{};
};
BOOST_DESCRIBE_STRUCT(Unknown, (), (id, vector, landmarks, distances))

struct Neighbor {
  static constexpr bool writes_null = true;

  std::string id{};
  std::optional<std::string> label{};
  double distance = 0;
  double share = 1;  ///< Of a vote: less than 1 for those tied at the kth place.
};
BOOST_DESCRIBE_STRUCT(Neighbor, (), (id, label, distance, share))

struct Place {
  std::string id{};
  std::optional<std::string> label{};
  double x = 0;
  double y = 0;
};
BOOST_DESCRIBE_STRUCT(Place, (), (id, label, x, y))

/// Where to draw the specimens that were asked about, and the stored ones around them.
struct Layout {
  /// Absent if the places are the specimens' own two coordinates. Otherwise they come from
  /// classical scaling, and this is the share of the scatter that the two axes show.
  std::optional<double> explained{};
  std::vector<Place> unknowns{};
  std::vector<Place> specimens{};
};
BOOST_DESCRIBE_STRUCT(Layout, (), (explained, unknowns, specimens))

struct UnknownNeighbors {
  std::string id{};
  std::vector<Neighbor> neighbors{};
};
BOOST_DESCRIBE_STRUCT(UnknownNeighbors, (), (id, neighbors))

struct Neighborhood {
  std::vector<Neighbor> neighbors{};  ///< Nearest first; more than k if the kth place is tied.
  std::optional<std::vector<UnknownNeighbors>> unknowns{};  ///< Instead, if `unknowns` asked.
  std::optional<Metric> metric{};
  std::optional<Layout> layout{};
};
BOOST_DESCRIBE_STRUCT(Neighborhood, (), (neighbors, unknowns, metric, layout))

/// The specimens nearest to exactly one of `id`, `vector`, `landmarks` and `distances`, or to each
/// of `unknowns`. Unlabelled specimens count.
struct Neighbors {
  static constexpr std::string_view name = "neighbors";
  using Answer = Neighborhood;

  std::optional<std::string> id{};  ///< A stored specimen, itself left out.
  std::vector<double> vector{};
  std::vector<std::vector<double>> landmarks{};
  std::map<std::string, double> distances{};  ///< To the stored specimens, by id.
  std::vector<Unknown> unknowns{};
  std::uint64_t k = 10;
  std::optional<Metric> metric{};
  bool layout = false;  ///< Also answer with what a plot needs.
  std::string collection = "default";
  std::optional<std::uint64_t> after{};  ///< As in Recommend.
};
BOOST_DESCRIBE_STRUCT(Neighbors, (),
                      (id, vector, landmarks, distances, unknowns, k, metric, layout, collection,
                       after))

struct Verdict {
  static constexpr bool writes_null = true;

  std::optional<std::string> label{};     ///< Absent on a tie, unless `ties` is `random`.
  std::vector<std::string> tied{};        ///< Under `report`.
  std::map<std::string, double> votes{};  ///< When balanced, each label's share of the rounds.
};
BOOST_DESCRIBE_STRUCT(Verdict, (), (label, tied, votes))

struct Identification {
  std::string id{};
  Verdict majority{};
  Verdict weighted{};
  std::vector<Neighbor> neighbors{};
};
BOOST_DESCRIBE_STRUCT(Identification, (), (id, majority, weighted, neighbors))

struct Classification {
  std::optional<Verdict> majority{};  ///< One vote a neighbour.
  std::optional<Verdict> weighted{};  ///< 1/distance.
  std::vector<Neighbor> neighbors{};  ///< Among all labelled specimens, even when balanced.
  std::optional<std::vector<Identification>> unknowns{};  ///< Instead, if `unknowns` asked.
  std::optional<Metric> metric{};
  std::optional<Layout> layout{};
  std::vector<std::string> warnings{};
};
BOOST_DESCRIBE_STRUCT(Classification, (),
                      (majority, weighted, neighbors, unknowns, metric, layout, warnings))

/// Lets the nearest labelled specimens vote. The specimen is given as for Neighbors.
struct Classify {
  static constexpr std::string_view name = "classify";
  using Answer = Classification;

  std::optional<std::string> id{};
  std::vector<double> vector{};
  std::vector<std::vector<double>> landmarks{};
  std::map<std::string, double> distances{};
  std::vector<Unknown> unknowns{};
  std::uint64_t k = 10;
  Ties ties = Ties::report;
  std::uint64_t balanced = 0;                  ///< Rounds, each on equal samples of the labels.
  std::optional<std::uint64_t> sample_size{};  ///< By default the smallest label's count.
  std::uint64_t seed = 0;
  std::optional<Metric> metric{};
  bool layout = false;
  std::string collection = "default";
  std::optional<std::uint64_t> after{};  ///< As in Recommend.
};
BOOST_DESCRIBE_STRUCT(Classify, (),
                      (id, vector, landmarks, distances, unknowns, k, ties, balanced, sample_size,
                       seed, metric, layout, collection, after))

struct Accuracy {
  double accuracy = 0;
  std::uint64_t correct = 0;    ///< Specimens, summed over the rounds.
  std::optional<double> low{};  ///< When balanced: the percentiles of the rounds.
  std::optional<double> high{};
  std::optional<std::vector<double>> rounds{};  ///< When balanced, with `details`.
};
BOOST_DESCRIBE_STRUCT(Accuracy, (), (accuracy, correct, low, high, rounds))

struct ValidationStep {
  std::uint64_t k = 0;
  Accuracy majority{};
  Accuracy weighted{};
};
BOOST_DESCRIBE_STRUCT(ValidationStep, (), (k, majority, weighted))

/// What the specimens of one label were taken for, summed over the rounds.
struct ConfusionRow {
  std::string label{};
  std::map<std::string, std::uint64_t> predicted{};
  std::uint64_t tied = 0;
};
BOOST_DESCRIBE_STRUCT(ConfusionRow, (), (label, predicted, tied))

struct BestStep {
  std::uint64_t k = 0;  ///< The smallest of the most accurate.
  double accuracy = 0;
  std::vector<ConfusionRow> confusion{};
};
BOOST_DESCRIBE_STRUCT(BestStep, (), (k, accuracy, confusion))

struct BestSteps {
  BestStep majority{};
  BestStep weighted{};
};
BOOST_DESCRIBE_STRUCT(BestSteps, (), (majority, weighted))

/// What one specimen was taken for, at one k in one round. The verdicts omit their votes.
struct Trial {
  std::string id{};
  std::string label{};
  std::optional<std::uint64_t> round{};  ///< When balanced; from 1.
  std::uint64_t k = 0;
  Verdict majority{};
  Verdict weighted{};
};
BOOST_DESCRIBE_STRUCT(Trial, (), (id, label, round, k, majority, weighted))

struct Validation {
  std::uint64_t specimens = 0;  ///< That could take part; a balanced round draws from them.
  std::vector<ValidationStep> steps{};
  BestSteps best{};
  std::optional<std::uint64_t> balanced{};  ///< When balanced, these three as they were used.
  std::optional<std::uint64_t> sample_size{};
  std::optional<std::vector<double>> percentiles{};
  std::optional<Metric> metric{};
  std::optional<std::vector<Trial>> details{};
  std::vector<std::string> warnings{};
};
BOOST_DESCRIBE_STRUCT(Validation, (),
                      (specimens, steps, best, balanced, sample_size, percentiles, metric, details,
                       warnings))

/// Leaves each labelled specimen out in turn and classifies it, at every k up to `k_max`.
struct Validate {
  static constexpr std::string_view name = "validate";
  using Answer = Validation;

  std::uint64_t k_max = 10;
  Ties ties = Ties::remove;  ///< A tie counts as wrong, unless `random` breaks it.
  std::uint64_t balanced = 0;
  std::optional<std::uint64_t> sample_size{};
  std::vector<std::string> without_labels{};
  std::uint64_t seed = 0;
  std::vector<double> percentiles{5, 95};
  bool details = false;
  std::optional<Metric> metric{};
  std::string collection = "default";
  std::optional<std::uint64_t> after{};  ///< As in Recommend.
};
BOOST_DESCRIBE_STRUCT(Validate, (),
                      (k_max, ties, balanced, sample_size, without_labels, seed, percentiles,
                       details, metric, collection, after))

struct DistanceRow {
  std::string id{};
  std::vector<double> distances{};  ///< To each of the table's `ids`.
};
BOOST_DESCRIBE_STRUCT(DistanceRow, (), (id, distances))

struct DistanceTable {
  std::vector<std::string> ids{};  ///< Every specimen, in the order the database first saw them.
  std::vector<DistanceRow> rows{};
  std::optional<std::uint64_t> next{};  ///< The cursor of the next page; absent after the last.
  std::optional<Metric> metric{};
};
BOOST_DESCRIBE_STRUCT(DistanceTable, (), (ids, rows, next, metric))

/// One page of the table of distances between all specimens, or the row of one.
struct Distances {
  static constexpr std::string_view name = "distances";
  using Answer = DistanceTable;

  std::optional<std::string> id{};
  std::uint64_t cursor = 0;
  std::optional<Metric> metric{};
  std::string collection = "default";
  std::optional<std::uint64_t> after{};  ///< As in Recommend.
};
BOOST_DESCRIBE_STRUCT(Distances, (), (id, cursor, metric, collection, after))

}  // namespace forage
