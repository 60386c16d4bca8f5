#include "tools/plot/plots.hpp"

#include <gmock/gmock.h>

#include "tests/support/fixtures.hpp"

namespace forage::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

int occurrences(std::string_view text, std::string_view part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

auto is_drawable() { return Not(testing::ContainsRegex("[ ,\"(-](nan|inf)")); }

Validation balanced() {
  const Accuracy accuracy{.accuracy = 0.5, .low = 0.4, .high = 0.6};
  return {.steps = {{1, accuracy, accuracy}, {2, accuracy, accuracy}},
          .balanced = 100,
          .sample_size = 13,
          .percentiles = std::vector{5.0, 95.0}};
}

TEST(AccuracyPlot, NamesItsAxesCurvesAndBands) {
  const std::string svg = plot::accuracy_plot(std::vector<plot::Analysis>{{"teeth", balanced()}});
  EXPECT_THAT(svg,
              AllOf(HasSubstr(">Number of neighbours, k<"), HasSubstr(">Correctly classified (%)<"),
                    HasSubstr(">majority vote<"), HasSubstr("percentiles 5 to 95"), is_drawable()));
  EXPECT_EQ(occurrences(svg, "fill-opacity"), 2);
}

TEST(AccuracyPlot, OverlaysAnalysesUnderTheirNames) {
  const Validation perfect{.steps = {{1, {1}, {1}}}};
  const std::string svg =
      plot::accuracy_plot(std::vector<plot::Analysis>{{"teeth", balanced()}, {"skulls", perfect}});
  EXPECT_THAT(svg, AllOf(HasSubstr(">teeth, weighted vote<"), HasSubstr(">skulls, majority vote<"),
                         is_drawable()));
  EXPECT_EQ(occurrences(svg, "fill-opacity"), 2);
}

TEST(AccuracyPlot, RefusesWhatIsNoValidation) {
  const auto draw = [](const Validation& validation) {
    return outcome(attempt(
        [&] { return plot::accuracy_plot(std::vector<plot::Analysis>{{"a", validation}}); }));
  };
  EXPECT_THAT(draw({}), HasSubstr("has no steps"));
  EXPECT_THAT(draw({.steps = {{1, {53}, {53}}}}), HasSubstr("not from 0 to 1"));
}

TEST(NeighborPlot, JoinsEachNeighbourAndSaysWhenItIsScaled) {
  Layout layout{.unknowns = {{.id = "u"}},
                .specimens = {{"a", "cat", 1, 0}, {"b", "dog", 0, 2}, {"c", {}, 5, 5}}};
  const std::vector<UnknownNeighbors> found{{"u", {{.id = "a"}, {.id = "b"}}}};
  const std::string flat = plot::neighbor_plot(layout, found);
  EXPECT_EQ(occurrences(flat, "stroke=\"#555555\""), 2 + 1);  // One is in the legend.
  EXPECT_THAT(flat,
              AllOf(HasSubstr(">cat<"), HasSubstr(">other specimens<"), Not(HasSubstr("scaling"))));

  layout.explained = 0.42;
  EXPECT_THAT(plot::neighbor_plot(layout, found),
              AllOf(HasSubstr("Classical scaling"), HasSubstr("42%")));
}

TEST(NeighborPlot, DrawsPointsThatCoincide) {
  for (const double at : {0.0, 1e-200, 3.0, 1e18}) {
    const Layout layout{.unknowns = {{"u", {}, at, at}}, .specimens = {{"a", "cat", at, at}}};
    EXPECT_THAT(plot::neighbor_plot(layout, std::vector<UnknownNeighbors>{{"u", {{.id = "a"}}}}),
                is_drawable());
  }
}

TEST(NeighborPlot, KeepsUsersTextAsText) {
  const Layout layout{.unknowns = {{.id = "</title><script>"}},
                      .specimens = {{"a", "R&D\x01\uFFFF", 1, 1}}};
  const std::string svg =
      plot::neighbor_plot(layout, std::vector<UnknownNeighbors>{{"", {{.id = "a"}}}});
  EXPECT_THAT(svg, AllOf(Not(HasSubstr("<script")), HasSubstr(">R&#38;D\uFFFD\uFFFD<")));
}

}  // namespace
}  // namespace forage::test
