#pragma once

#include <cstdint>
#include <vector>

#include "transport/basis.hpp"
#include "wcoreset/transport/solver.hpp"

namespace wcoreset::transport {

/// Whether an optimal plan pairs the points one to one.
[[nodiscard]] inline bool is_assignment(const Cloud& source, const Cloud& target) {
  return source.size == target.size && source.size > 1 && source.masses.empty() &&
         target.masses.empty();
}

/// A common denominator of the cloud's masses, or 0 if none is known.
[[nodiscard]] inline std::size_t get_mass_denominator(const Cloud& cloud) {
  return cloud.masses.empty() ? cloud.size : cloud.mass_denominator;
}

/// The number of integer units that represents a mass of 1: a common denominator of both clouds'
/// masses if one is known, and otherwise 2 to the power of `fallback_bits`.
[[nodiscard]] double count_mass_units(const Cloud& source, const Cloud& target, int fallback_bits);

/// Masses as integers that balance exactly, although the given ones sum to 1 only up to rounding.
/// Their lowest bits are perturbed so that no proper group of sources and targets balances
/// (Orden's method): then no flow of a basis is zero, and the simplex method cannot cycle.
class IntegerMasses {
 public:
  /// Fills `amounts` with the demands, then the supplies.
  IntegerMasses(const Cloud& source, const Cloud& target, std::vector<std::int64_t>& amounts);

  /// The flows of a basis, without the perturbation.
  void read_flows(const Basis& basis, std::vector<Flow>& flows) const;

 private:
  std::int32_t targets_;
  int spare_bits_;
  double units_;
};

}  // namespace wcoreset::transport
