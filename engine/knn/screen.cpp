#include "engine/knn/screen.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/knn/geometry.hpp"
#include "engine/knn/screen_kernel.hpp"
#include "engine/knn/sum.hpp"

// A score is higher for a nearer vector. With e for the slack, q for the query and x for the
// vector:
//   Euclidean   q·x - (1 - e)|x|²/2   is at least   ((1 - e)|q|² - distance²) / 2
//   Manhattan   e|x| - Σ|q - x|       is at least   -e|q| - distance
// in single precision too, since a sum of d terms errs by at most d units in the last place.
namespace forage::knn {
namespace {

constexpr double underflow = 1e-30;
constexpr double overflow = 1e30;

std::vector<double> mean_row(std::span<const double> values, std::size_t width) {
  std::vector<double> mean(width);
  const std::size_t rows = values.size() / width;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < width; ++i) mean[i] += values[row * width + i];
  }
  for (double& total : mean) total /= static_cast<double>(rows);
  return mean;
}

double scale_for(std::span<const double> values, std::span<const double> centre) {
  std::vector<double> spreads(centre.size(), 1e-100);
  for (std::size_t row = 0; row < values.size(); row += centre.size()) {
    for (std::size_t i = 0; i < centre.size(); ++i) {
      spreads[i] = std::max(spreads[i], std::abs(values[row + i] - centre[i]));
    }
  }
  return std::ldexp(1, -std::ilogb(std::ranges::max(spreads)));
}

}  // namespace

Screen::Screen(std::span<const double> values, std::size_t width, Metric metric)
    : metric_(metric),
      centre_(mean_row(values, width)),
      scale_(scale_for(values, centre_)),
      slack_(1.1 * static_cast<double>(width + 8) * std::numeric_limits<float>::epsilon()) {
  const std::size_t rows = values.size() / width;
  const std::size_t lanes = panel_rows();
  panels_.resize((rows + lanes - 1) / lanes * lanes * (width + 1));

  const bool manhattan = metric == Metric::manhattan;
  std::vector<float> shifted(width);
  for (std::size_t row = 0; row < rows; ++row) {
    const double norm =
        kernel::shift(&values[row * width], centre_, scale_, manhattan, shifted.data());
    float* const lane = &panels_[row / lanes * lanes * (width + 1) + row % lanes];
    lane[0] = static_cast<float>(manhattan ? slack_ * norm : (slack_ - 1) * norm / 2);
    for (std::size_t i = 0; i < width; ++i) lane[(i + 1) * lanes] = shifted[i];
  }
}

std::size_t Screen::panel_rows() { return kernel::panel_rows(); }

std::size_t Screen::bytes() const {
  return std::span(panels_).size_bytes() + std::span(centre_).size_bytes();
}

void Screen::aim(std::span<const std::span<const double>> queries, Probes& probes) const {
  probes.values.resize(queries.size() * centre_.size());
  probes.norms.resize(queries.size());
  probes.least_scores.resize(queries.size());
  probes.hits.resize(queries.size());
  for (std::size_t query = 0; query < queries.size(); ++query) {
    probes.norms[query] =
        kernel::shift(queries[query].data(), centre_, scale_, metric_ == Metric::manhattan,
                      &probes.values[query * centre_.size()]);
  }
}

void Screen::set_reach(Probes& probes, std::size_t query, double distance) const {
  // A cosine distance is half the squared chord, and the smallest are rounded down to 0.
  if (metric_ == Metric::cosine) distance = std::sqrt(2 * distance) + rounding;
  const double reach = distance * scale_ * (1 + slack_);
  const double norm = probes.norms[query];
  const double least = metric_ == Metric::manhattan ? -slack_ * norm - reach
                                                    : ((1 - slack_) * norm - square(reach)) / 2;
  probes.least_scores[query] = norm < overflow && least > -overflow
                                   ? static_cast<float>(least - underflow)
                                   : -std::numeric_limits<float>::infinity();
}

std::span<const Screen::Hit> Screen::sift(std::size_t panel, Probes& probes) const {
  const std::size_t width = centre_.size();
  const std::size_t hits = kernel::sift(&panels_[panel * panel_rows() * (width + 1)], width,
                                        metric_ == Metric::manhattan, probes);
  return std::span(probes.hits).first(hits);
}

}  // namespace forage::knn
