#include "engine/knn/screen_kernel.hpp"

#include <array>
#include <cmath>
#include <cstdint>

// Highway includes this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/knn/screen_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace forage::knn::kernel::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;

std::size_t panel_rows_here() { return 2 * hn::Lanes(Floats{}); }

double shift_here(const double* vector, std::span<const double> centre, double scale,
                  bool manhattan, float* shifted) {
  const hn::ScalableTag<double> doubles;
  const hn::Rebind<float, decltype(doubles)> floats;
  auto norms = hn::Zero(doubles);
  std::size_t i = 0;
  for (; i + hn::Lanes(doubles) <= centre.size(); i += hn::Lanes(doubles)) {
    const auto offset = hn::Sub(hn::LoadU(doubles, vector + i), hn::LoadU(doubles, &centre[i]));
    const auto value = hn::Mul(offset, hn::Set(doubles, scale));
    hn::StoreU(hn::DemoteTo(floats, value), floats, shifted + i);
    norms = hn::Add(norms, manhattan ? hn::Abs(value) : hn::Mul(value, value));
  }
  double norm = hn::GetLane(hn::SumOfLanes(doubles, norms));
  for (; i < centre.size(); ++i) {
    const double value = (vector[i] - centre[i]) * scale;
    shifted[i] = static_cast<float>(value);
    norm += manhattan ? std::abs(value) : value * value;
  }
  return norm;
}

/// One bit a lane. A score that overflowed into NaN passes.
HWY_INLINE std::uint32_t passing(hn::Vec<Floats> scores, float least) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(Floats{}, hn::Not(hn::Lt(scores, hn::Set(Floats{}, least))), bits.data());
  return bits[0] | (std::uint32_t{bits[1]} << 8U);
}

/// Scores a panel against `Count` probes from `first` on, with every score held in a register.
template <bool Manhattan, std::size_t Count>
Screen::Hit* sift_tile(const float* panel, std::size_t width, const Screen::Probes& probes,
                       std::size_t first, Screen::Hit* hit) {
  const Floats floats;
  const std::size_t lanes = hn::Lanes(floats);
  const float* const queries = &probes.values[first * width];
  std::array<hn::Vec<Floats>, 2 * Count> scores;
#pragma GCC unroll 12
  for (std::size_t i = 0; i < 2 * Count; ++i) scores[i] = hn::LoadU(floats, panel + i % 2 * lanes);

  for (std::size_t dimension = 0; dimension < width; ++dimension) {
    panel += 2 * lanes;
#pragma GCC unroll 12
    for (std::size_t i = 0; i < 2 * Count; ++i) {
      const auto rows = hn::LoadU(floats, panel + i % 2 * lanes);
      const auto query = hn::Set(floats, queries[i / 2 * width + dimension]);
      scores[i] = Manhattan ? hn::Sub(scores[i], hn::AbsDiff(rows, query))
                            : hn::MulAdd(rows, query, scores[i]);
    }
  }

#pragma GCC unroll 6
  for (std::size_t i = 0; i < Count; ++i) {
    const float least = probes.least_scores[first + i];
    const std::uint32_t rows =
        passing(scores[2 * i], least) | (passing(scores[2 * i + 1], least) << lanes);
    if (rows != 0) *hit++ = {.query = static_cast<std::uint32_t>(first + i), .rows = rows};
  }
  return hit;
}

/// `Tile` is as many probes as sixteen registers have room for.
template <bool Manhattan, std::size_t Tile>
std::size_t sift_tiles(const float* panel, std::size_t width, Screen::Probes& probes) {
  Screen::Hit* hit = probes.hits.data();
  const std::size_t count = probes.norms.size();
  std::size_t query = 0;
  for (; query + Tile <= count; query += Tile) {
    hit = sift_tile<Manhattan, Tile>(panel, width, probes, query, hit);
  }
  for (; query < count; ++query) hit = sift_tile<Manhattan, 1>(panel, width, probes, query, hit);
  return static_cast<std::size_t>(hit - probes.hits.data());
}

std::size_t sift_here(const float* panel, std::size_t width, bool manhattan,
                      Screen::Probes& probes) {
  return manhattan ? sift_tiles<true, 4>(panel, width, probes)
                   : sift_tiles<false, 6>(panel, width, probes);
}

}  // namespace forage::knn::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forage::knn::kernel {

HWY_EXPORT(panel_rows_here);
HWY_EXPORT(shift_here);
HWY_EXPORT(sift_here);

std::size_t panel_rows() { return HWY_DYNAMIC_DISPATCH(panel_rows_here)(); }

double shift(const double* vector, std::span<const double> centre, double scale, bool manhattan,
             float* shifted) {
  return HWY_DYNAMIC_DISPATCH(shift_here)(vector, centre, scale, manhattan, shifted);
}

std::size_t sift(const float* panel, std::size_t width, bool manhattan, Screen::Probes& probes) {
  return HWY_DYNAMIC_DISPATCH(sift_here)(panel, width, manhattan, probes);
}

}  // namespace forage::knn::kernel
#endif
