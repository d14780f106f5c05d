#include "metric/planar_sketch.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "metric/planar_signature.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metric/planar_sketch.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

#ifndef WCORESET_PLANAR_SKETCH_TABLES  // this file is included once per instruction set
#define WCORESET_PLANAR_SKETCH_TABLES
namespace wcoreset::metric {
namespace {

constexpr std::size_t harmonics = 8;  // of each parity
constexpr std::size_t quarter = 8;    // angles sampled in a quarter turn
constexpr std::size_t angle_count = 4 * quarter;
constexpr double angle_step = 2 * std::numbers::pi / angle_count;

/// The inner product at the angles (k - 1/2) * angle_step, without and with a reflection. The first
/// and last entries repeat their neighbours across the full turn.
using Curves = std::array<std::array<float, angle_count + 2>, 2>;

/// The weights of the cosines and sines in the curves: by mirror, parity, wave and harmonic.
using Spectrum = float[2][2][2][harmonics];

/// Waves sampled at (k + offset) * angle_step: by parity and harmonic, the cosine and the sine.
template <std::size_t Samples>
using Waves = std::array<std::array<std::array<std::array<float, Samples>, 2>, harmonics>, 2>;

template <std::size_t Samples>
Waves<Samples> sample_waves(double offset) noexcept {
  Waves<Samples> waves{};
  for (std::size_t harmonic = 0; harmonic < 2 * harmonics; ++harmonic) {
    for (std::size_t k = 0; k < Samples; ++k) {
      const double phase =
          static_cast<double>(harmonic) * (static_cast<double>(k) + offset) * angle_step;
      waves[harmonic % 2][harmonic / 2][0][k] = static_cast<float>(std::cos(phase));
      waves[harmonic % 2][harmonic / 2][1][k] = static_cast<float>(std::sin(phase));
    }
  }
  return waves;
}

alignas(64) const auto quarter_waves = sample_waves<quarter>(0.5);

}  // namespace
}  // namespace wcoreset::metric
#endif

HWY_BEFORE_NAMESPACE();
namespace wcoreset::metric::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, harmonics>;

HWY_INLINE hn::Vec<Tag> widen(const std::int16_t* entries) {
  const auto narrow = hn::LoadU(hn::Rebind<std::int16_t, Tag>(), entries);
  return hn::ConvertTo(Tag(), hn::PromoteTo(hn::RebindToSigned<Tag>(), narrow));
}

HWY_INLINE void multiply(const std::int16_t* a, const std::int16_t* b, Spectrum& spectrum) {
  const Tag tag;
  for (std::size_t parity = 0; parity < 2; ++parity) {
    for (std::size_t h = 0; h < harmonics; h += hn::Lanes(tag)) {
      auto re_re = hn::Zero(tag), im_im = re_re, re_im = re_re, im_re = re_re;
      for (std::size_t order = parity; order < order_count; order += 2) {
        const std::size_t at = order * direction_count + h;
        const auto a_re = widen(a + at), a_im = widen(a + at + harmonics);
        const auto b_re = widen(b + at), b_im = widen(b + at + harmonics);
        re_re = hn::MulAdd(a_re, b_re, re_re);
        im_im = hn::MulAdd(a_im, b_im, im_im);
        re_im = hn::MulAdd(a_re, b_im, re_im);
        im_re = hn::MulAdd(a_im, b_re, im_re);
      }
      hn::Store(hn::Add(re_re, im_im), tag, &spectrum[0][parity][0][h]);
      hn::Store(hn::Sub(re_im, im_re), tag, &spectrum[0][parity][1][h]);
      hn::Store(hn::Sub(re_re, im_im), tag, &spectrum[1][parity][0][h]);
      hn::Store(hn::Add(re_im, im_re), tag, &spectrum[1][parity][1][h]);
    }
  }
}

/// Sums the waves over a quarter turn; their symmetries give the other three.
HWY_INLINE void synthesize(const Spectrum& spectrum, std::size_t mirror, float* curve) {
  const Tag tag;
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t k = 0; k < quarter; k += lanes) {
    auto even_cos = hn::Zero(tag), even_sin = even_cos, odd_cos = even_cos, odd_sin = even_cos;
    for (std::size_t h = 0; h < harmonics; ++h) {
      even_cos = hn::MulAdd(hn::Set(tag, spectrum[mirror][0][0][h]),
                            hn::Load(tag, &quarter_waves[0][h][0][k]), even_cos);
      even_sin = hn::MulAdd(hn::Set(tag, spectrum[mirror][0][1][h]),
                            hn::Load(tag, &quarter_waves[0][h][1][k]), even_sin);
      odd_cos = hn::MulAdd(hn::Set(tag, spectrum[mirror][1][0][h]),
                           hn::Load(tag, &quarter_waves[1][h][0][k]), odd_cos);
      odd_sin = hn::MulAdd(hn::Set(tag, spectrum[mirror][1][1][h]),
                           hn::Load(tag, &quarter_waves[1][h][1][k]), odd_sin);
    }
    const auto even = hn::Add(even_cos, even_sin), odd = hn::Add(odd_cos, odd_sin);
    const auto even_back = hn::Sub(even_cos, even_sin), odd_back = hn::Sub(odd_cos, odd_sin);
    float* angles = curve + 1;
    hn::StoreU(hn::Add(even, odd), tag, angles + k);
    hn::StoreU(hn::Sub(even, odd), tag, angles + 2 * quarter + k);
    hn::StoreU(hn::Reverse(tag, hn::Sub(even_back, odd_back)), tag,
               angles + 2 * quarter - k - lanes);
    hn::StoreU(hn::Reverse(tag, hn::Add(even_back, odd_back)), tag,
               angles + 4 * quarter - k - lanes);
  }
  curve[0] = curve[angle_count];
  curve[angle_count + 1] = curve[1];
}

/// @return the top of the highest parabola through a local maximum and its neighbours.
float correlate(const std::int16_t* a, const std::int16_t* b, Spectrum& spectrum, Curves& curves) {
  const Tag tag;
  multiply(a, b, spectrum);
  synthesize(spectrum, 0, curves[0].data());
  synthesize(spectrum, 1, curves[1].data());
  auto best = hn::Zero(tag);
  for (const auto& curve : curves) {
    for (std::size_t k = 0; k < angle_count; k += hn::Lanes(tag)) {
      const auto middle = hn::LoadU(tag, &curve[k + 1]);
      const auto left = hn::Sub(middle, hn::LoadU(tag, &curve[k]));
      const auto right = hn::Sub(middle, hn::LoadU(tag, &curve[k + 2]));
      const auto slope = hn::Sub(left, right);
      const auto rise = hn::Div(hn::Mul(slope, slope), hn::Add(left, right));
      const auto is_peak = hn::Gt(hn::Min(left, right), hn::Zero(tag));
      best = hn::Max(best,
                     hn::MulAdd(hn::IfThenElseZero(is_peak, rise), hn::Set(tag, 0.125F), middle));
    }
  }
  return hn::GetLane(hn::MaxOfLanes(tag, best));
}

using Row = Profile::value_type;

/// A vector times a matrix. GCC vectorizes the plain loops with costly shuffles.
void combine_rows(const Row& weights, const std::array<Row, direction_count>& rows, Row& sums) {
  const hn::CappedTag<float, direction_count> tag;
  for (std::size_t column = 0; column < direction_count; column += hn::Lanes(tag)) {
    auto sum = hn::Zero(tag);
    for (std::size_t k = 0; k < direction_count; ++k) {
      sum = hn::MulAdd(hn::Set(tag, weights[k]), hn::LoadU(tag, &rows[k][column]), sum);
    }
    hn::StoreU(sum, tag, &sums[column]);
  }
}

}  // namespace wcoreset::metric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wcoreset::metric {

HWY_EXPORT(correlate);
HWY_EXPORT(combine_rows);

namespace {

/// By order and direction, the share of that direction in each of the order's harmonics. They are
/// scaled so that their squares sum to the mean square over the directions, then amplified where
/// they vary quickly with the angle: projection hides that detail too.
auto analysis_table() {
  const auto waves = sample_waves<direction_count>(0);
  std::array<std::array<std::array<float, direction_count>, direction_count>, order_count> table{};
  for (std::size_t order = 0; order < order_count; ++order) {
    for (std::size_t entry = 0; entry < 2 * harmonics; ++entry) {
      const auto harmonic = static_cast<float>(2 * (entry % harmonics) + order % 2);
      const float gain = std::pow(1 + harmonic / static_cast<float>(order + 2), 1.4F);
      const float factor = std::sqrt(harmonic == 0 ? gain : 2 * gain) / direction_count;
      for (std::size_t k = 0; k < direction_count; ++k) {
        table[order][k][entry] = factor * waves[order % 2][entry % harmonics][entry / harmonics][k];
      }
    }
  }
  return table;
}

/// Visits the vertex of the parabola through each local maximum of the curves and its neighbors.
template <class Visit>
void for_each_peak(const Curves& curves, const Visit& visit) {
  for (const bool mirror : {false, true}) {
    const auto& curve = curves[mirror ? 1 : 0];
    for (std::size_t k = 1; k <= angle_count; ++k) {
      const float left = curve[k] - curve[k - 1], right = curve[k] - curve[k + 1];
      if (left <= 0 || right < 0) continue;
      const float offset = (left - right) / (2 * (left + right));
      visit(Turn{curve[k] + (left - right) * offset / 4,
                 (static_cast<double>(k) - 0.5 + offset) * angle_step, mirror});
    }
  }
}

/// The maximum of the curve's Fourier series near `peak`, by Newton's method.
Turn maximize_near(const Spectrum& spectrum, const Turn& peak) {
  constexpr int step_count = 2;
  double angle = peak.angle;
  double maximum = 0;
  for (int step = 0; step < step_count; ++step) {
    const double unit_cos = std::cos(angle), unit_sin = std::sin(angle);
    double cos = 1, sin = 0, value = 0, slope = 0, curvature = 0;
    for (std::size_t harmonic = 0; harmonic < 2 * harmonics; ++harmonic) {
      const auto& weights = spectrum[peak.mirror ? 1 : 0][harmonic % 2];
      const double a = weights[0][harmonic / 2], b = weights[1][harmonic / 2];
      const auto frequency = static_cast<double>(harmonic);
      value += a * cos + b * sin;
      slope += frequency * (b * cos - a * sin);
      curvature += frequency * frequency * (a * cos + b * sin);
      std::tie(cos, sin) =
          std::pair(cos * unit_cos - sin * unit_sin, sin * unit_cos + cos * unit_sin);
    }
    const double shift =
        curvature > 0 ? std::clamp(slope / curvature, -angle_step / 2, angle_step / 2) : 0;
    maximum = value + shift * (slope - curvature * shift / 2);
    angle += shift;
  }
  return {maximum, angle, peak.mirror};
}

}  // namespace

PlanarFacts sketch_plane(const Cloud& cloud, double angle, double spread,
                         std::span<std::int16_t, planar_sketch_size> sketch) {
  const double scale = std::max(spread, 1e-30);
  static const auto fan = sample_waves<direction_count>(0)[1][0];
  static const auto analysis = analysis_table();
  const auto cos = static_cast<float>(std::cos(angle) / scale);
  const auto sin = static_cast<float>(std::sin(angle) / scale);
  std::array<std::array<float, direction_count>, 2> directions{};
  for (std::size_t k = 0; k < direction_count; ++k) {
    directions[0][k] = cos * fan[0][k] - sin * fan[1][k];
    directions[1][k] = sin * fan[0][k] + cos * fan[1][k];
  }
  thread_local Projections projections;
  project(cloud, directions, projections);
  const Profile profile = quantile_profile(projections, cloud.masses);

  Profile parts;
  for (std::size_t order = 0; order < order_count; ++order) {
    HWY_DYNAMIC_DISPATCH(combine_rows)(profile[order], analysis[order], parts[order]);
  }
  std::int64_t energy = 0;
  for (std::size_t at = 0; at < sketch.size(); ++at) {
    const float units =
        parts[at / direction_count][at % direction_count] / float{planar_sketch_unit};
    sketch[at] = static_cast<std::int16_t>(
        std::clamp(units + std::copysign(0.5F, units), -32767.0F, 32767.0F));
    energy += std::int64_t{sketch[at]} * sketch[at];
  }
  const auto exact = static_cast<double>(energy);
  return {exact, std::abs(exact - best_correlation(sketch, sketch)),
          planar_signature(parts, spread)};
}

float best_correlation(PlanarSketch a, PlanarSketch b) {
  HWY_ALIGN_MAX Spectrum spectrum;
  Curves curves;
  return HWY_DYNAMIC_DISPATCH(correlate)(a.data(), b.data(), spectrum, curves);
}

double refine_best_correlation(PlanarSketch a, PlanarSketch b, double interpolation_error) {
  HWY_ALIGN_MAX Spectrum spectrum;
  Curves curves;
  const double interpolated = HWY_DYNAMIC_DISPATCH(correlate)(a.data(), b.data(), spectrum, curves);
  double best = -infinity;
  for_each_peak(curves, [&](const Turn& peak) {
    if (peak.correlation >= interpolated - interpolation_error)
      best = std::max(best, maximize_near(spectrum, peak).correlation);
  });
  return std::isinf(best) ? interpolated : best;
}

std::vector<Turn> promising_turns(PlanarSketch a, PlanarSketch b, double interpolation_error) {
  HWY_ALIGN_MAX Spectrum spectrum;
  Curves curves;
  const double interpolated = HWY_DYNAMIC_DISPATCH(correlate)(a.data(), b.data(), spectrum, curves);
  std::vector<Turn> turns;
  turns.reserve(angle_count);
  for_each_peak(curves, [&](const Turn& peak) {
    const bool is_refined =
        interpolation_error > 0 && peak.correlation >= interpolated - interpolation_error;
    turns.push_back(is_refined ? maximize_near(spectrum, peak) : peak);
  });
  if (turns.empty()) turns.push_back({curves[0][1], 0, false});  // a shape is perfectly round
  std::ranges::sort(turns, std::greater{}, &Turn::correlation);
  return turns;
}

}  // namespace wcoreset::metric
#endif
