#include "metric/planar_signature.hpp"

#include <algorithm>
#include <complex>
#include <numeric>

namespace wcoreset::metric {
namespace {

using Complex = std::complex<float>;

/// A turn multiplies a wave by its angle's phase, `harmonic` times over. Dividing by the phases of
/// the leading waves of the harmonics `lead` and `harmonic - lead` undoes that.
struct Wave {
  int harmonic;
  int order;
  int lead = 0;
};

// Of about a hundred candidates, these found near neighbours best on uniform, Gaussian and
// clustered sets together. The magnitudes alone needed shortlists two to four times as long.
constexpr auto leads = std::to_array<Wave>({{1, 1}, {2, 0}, {3, 1}, {4, 2}});
constexpr auto magnitudes = std::to_array<Wave>({{0, 0},
                                                 {0, 2},
                                                 {0, 4},
                                                 {2, 0},
                                                 {1, 1},
                                                 {3, 1},
                                                 {2, 2},
                                                 {4, 2},
                                                 {1, 3},
                                                 {3, 3},
                                                 {2, 4},
                                                 {4, 4},
                                                 {1, 5},
                                                 {5, 3}});
constexpr auto couplings = std::to_array<Wave>({{1, 1, 3},
                                                {3, 1, 1},
                                                {3, 1, 4},
                                                {2, 2, 2},
                                                {2, 2, 1},
                                                {4, 2, 2},
                                                {6, 2, 3},
                                                {6, 2, 2},
                                                {3, 3, 1},
                                                {3, 3, 4},
                                                {5, 3, 2},
                                                {2, 4, 2},
                                                {6, 4, 2},
                                                {3, 5, 3},
                                                {3, 5, 1},
                                                {5, 5, 2},
                                                {2, 6, 2},
                                                {4, 6, 1}});
constexpr std::size_t coarse = 4;  ///< the first magnitudes, which give a shape's size and length
static_assert(magnitudes.size() + couplings.size() == std::tuple_size_v<Signature>);

}  // namespace

Signature planar_signature(const Profile& harmonics, double spread) {
  const auto value = [&](const Wave& wave) {
    const auto& parts = harmonics[wave.order];
    return Complex(parts[wave.harmonic / 2], parts[wave.harmonic / 2 + direction_count / 2]);
  };
  // A lead much weaker than the usual wave has a phase of noise, so that phase fades out.
  float weak = 1e-20F;
  for (const Wave& wave : std::span(magnitudes).subspan(coarse)) {
    weak += std::norm(value(wave)) / (4 * (magnitudes.size() - coarse));
  }
  std::array<Complex, leads.size() + 1> phases{1};
  for (const Wave& wave : leads) {
    phases[wave.harmonic] = value(wave) / std::sqrt(std::norm(value(wave)) + weak);
  }
  const auto undo = [&](int lead) { return lead < 0 ? phases[-lead] : std::conj(phases[lead]); };

  Signature signature{};
  auto* out = signature.begin();
  for (const Wave& wave : magnitudes) {
    *out++ = wave.harmonic == 0 ? value(wave).real() : std::sqrt(std::norm(value(wave)));
  }
  for (const Wave& wave : couplings) {
    // Low orders appear several times, and so count for less each time.
    const float weight = std::min(1.25F, 0.3F + 0.19F * static_cast<float>(wave.order));
    *out++ = weight * (value(wave) * undo(wave.lead) * undo(wave.harmonic - wave.lead)).real();
  }
  for (float& entry : signature) entry *= static_cast<float>(spread);
  return signature;
}

float squared_magnitude_distance(const Signature& a, const Signature& b) {
  return std::transform_reduce(a.begin(), a.begin() + magnitudes.size(), b.begin(), 0.0F,
                               std::plus{}, [](float x, float y) { return (x - y) * (x - y); });
}

}  // namespace wcoreset::metric
