#include "transport/masses.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace wcoreset::transport {
namespace {

void round_masses(const Cloud& cloud, double units, std::span<std::int64_t> amounts) {
  auto missing = static_cast<std::int64_t>(units);
  for (std::size_t i = 0; i < cloud.size; ++i) {
    amounts[i] = std::max<std::int64_t>(1, std::lrint(cloud.mass(i) * units));
    missing -= amounts[i];
  }
  *std::ranges::max_element(amounts) += missing;
}

}  // namespace

double count_mass_units(const Cloud& source, const Cloud& target, int fallback_bits) {
  const std::size_t denominator = get_mass_denominator(source) * get_mass_denominator(target);
  return denominator != 0 ? static_cast<double>(denominator) : std::ldexp(1.0, fallback_bits);
}

IntegerMasses::IntegerMasses(const Cloud& source, const Cloud& target,
                             std::vector<std::int64_t>& amounts)
    : targets_(static_cast<std::int32_t>(target.size)),
      spare_bits_(static_cast<int>(std::bit_width(source.size)) + 1),
      units_(count_mass_units(source, target, 62 - spare_bits_)) {
  amounts.resize(target.size + source.size);
  const auto demands = std::span(amounts).first(target.size);
  const auto supplies = std::span(amounts).last(source.size);
  round_masses(target, units_, demands);
  round_masses(source, units_, supplies);
  for (std::int64_t& amount : amounts) amount <<= spare_bits_;
  for (std::int64_t& supply : supplies) ++supply;
  demands.back() += std::ssize(supplies);
}

void IntegerMasses::read_flows(const Basis& basis, std::vector<Flow>& flows) const {
  flows.clear();
  const std::int64_t half = std::int64_t{1} << (spare_bits_ - 1);
  for (const std::int32_t node : basis.preorder().subspan(1)) {
    const std::int64_t amount = (basis[node].flow + half) >> spare_bits_;
    if (amount == 0) continue;
    const auto [target, source] = std::minmax(node, basis[node].parent);
    flows.push_back({static_cast<std::uint32_t>(source - targets_),
                     static_cast<std::uint32_t>(target), static_cast<double>(amount) / units_});
  }
}

}  // namespace wcoreset::transport
