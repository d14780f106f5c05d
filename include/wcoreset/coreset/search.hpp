#pragma once

#include <array>
#include <limits>
#include <vector>

#include "wcoreset/coreset/centres.hpp"

namespace wcoreset {

inline constexpr Slot no_centre = std::numeric_limits<Slot>::max();

/// A solved pair.
struct Link {
  Slot centre = no_centre;
  float estimate = std::numeric_limits<float>::infinity();
  double distance = infinity;
};

/// The estimate of a solved pair against which a search judges the other estimates. The metric
/// discounts the estimate of a suspected duplicate; if that is none, it would end the search early.
[[nodiscard]] inline float get_baseline_estimate(const Shape& a, const Shape& b, float estimate,
                                                 double distance) {
  return a.fingerprint.matches(b.fingerprint) ? static_cast<float>(distance) : estimate;
}

/// How hard one look tries: signatures choose the sketches, and sketches the solves.
struct Breadth {
  std::size_t sketches;
  std::size_t solves;
  /// A pair is solved only if its squared estimate is below that of the best link plus this share
  /// of the link's squared distance.
  double margin;
  /// By fingerprint, since copies of a symmetric shape may differ in signature.
  bool seeks_copies = true;
};

/// What is known of one instance's distance to the centres.
struct Standing {
  static constexpr std::size_t levels = 3;

  Link best;
  Link fallback;                    ///< the best link to a centre that cannot be withdrawn
  std::array<Slot, levels> seen{};  ///< how many centres the looks of each breadth have covered
  std::vector<Slot> tried;
};

/// One search for a closer centre among the slots [begin, end).
struct Look {
  Slot begin;
  Slot end;
  Breadth breadth;
  double enough = 0;     ///< stop on finding a centre this close
  Slot permanent = end;  ///< the slots from here on may yet be withdrawn
};

/// Improves `standing` by solving the most promising pairs that it has not tried.
Work look_for_centre(const Metric& metric, const Centres& centres, const Shape& shape,
                     const Look& look, Standing& standing);

}  // namespace wcoreset
