#include "wcoreset/transport/solver.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "transport/masses.hpp"
#include "transport/point_solver.hpp"
#include "transport/resample.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/solver.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h

#include "transport/auction-inl.hpp"
#include "transport/paths-inl.hpp"
#include "transport/simplex-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wcoreset::transport::HWY_NAMESPACE {

template <class T>
void load_sources(Workspace<T>& work, const Cloud& source, double scale) {
  work.sources = static_cast<std::int32_t>(source.size);
  work.source_points.resize(source.values.size());
  const double shrink = 1 / scale;
  for (std::size_t k = 0; k < source.dimension; ++k) {
    for (std::size_t i = 0; i < source.size; ++i) {
      work.source_points[i * source.dimension + k] = static_cast<T>(source.at(i, k) * shrink);
    }
  }
}

template <class T>
Workspace<T>& load_points(const Cloud& source, const Cloud& target, double scale) {
  check_cancellation();  // a solve too small to reach its own checks may be one of many
  thread_local Workspace<T> workspace;
  Workspace<T>& work = workspace;
  load_sources(work, source, scale);
  const std::size_t lanes = Scanner<T, 0>::lanes();
  work.targets = static_cast<std::int32_t>(target.size);
  work.dimension = target.dimension;
  work.stride = (target.size + lanes - 1) / lanes * lanes;
  work.target_axes.assign(work.stride * target.dimension, 0);
  const double shrink = 1 / scale;
  for (std::size_t k = 0; k < target.dimension; ++k) {
    for (std::size_t j = 0; j < target.size; ++j) {
      work.target_axes[k * work.stride + j] = static_cast<T>(target.at(j, k) * shrink);
    }
  }
  work.prices.assign(work.stride, std::numeric_limits<T>::infinity());
  std::fill_n(work.prices.begin(), target.size, T{0});
  work.offers.assign(source.size, 0);
  work.lengths.resize(work.stride);
  work.predecessors.resize(work.stride);
  return work;
}

template <class T>
void load_prices(Workspace<T>& work, std::span<const double> prices, double scale) {
  const double lowest = std::ranges::min(prices);
  for (std::size_t j = 0; j < prices.size(); ++j) {
    work.prices[j] = static_cast<T>((prices[j] - lowest) / (scale * scale));
  }
}

template <class Scanner, class T>
bool assign(Workspace<T>& work, double scale, const SolveOptions& options, Plan& plan) {
  Auction<Scanner> auction(work);
  const T spacing = auction.spacing();
  if (options.warm) load_prices(work, plan.prices, scale);
  const auto cutoff =
      static_cast<T>(std::min(options.cutoff / (scale * scale) * work.sources, 1e30));
  if (!options.refined && !auction.approach(spacing, options.warm, cutoff)) return false;
  if (!auction.settle(cutoff)) return false;
  complete_assignment<Scanner>(work);
  plan.flows.resize(work.sources);
  const double mass = 1.0 / work.sources;
  for (std::uint32_t i = 0; i < plan.flows.size(); ++i) {
    plan.flows[i] = {i, static_cast<std::uint32_t>(work.partners[i]), mass};
  }
  return true;
}

template <class T>
void store_prices(const Workspace<T>& work, double scale, std::vector<double>& prices) {
  prices.resize(work.targets);
  for (std::size_t j = 0; j < prices.size(); ++j) prices[j] = work.prices[j] * scale * scale;
}

template <class T, std::size_t Dimension>
void guess_prices_as(const Cloud& source, const Cloud& target, double scale, bool warm,
                     std::vector<double>& prices) {
  const auto hold_auction = [&](const Cloud& bidders, const Cloud& goods) -> Workspace<T>& {
    Workspace<T>& work = load_points<T>(bidders, goods, scale);
    if (goods.size > 1) {
      Auction<Scanner<T, Dimension>> auction(work);
      const T spacing = auction.spacing();
      if (warm) load_prices(work, prices, scale);
      auction.approach(spacing, warm, std::numeric_limits<T>::infinity());
    }
    return work;
  };
  if (is_assignment(source, target))
    return store_prices(hold_auction(source, target), scale, prices);

  warm = false;  // the samples have no prices yet
  thread_local Cloud source_sample;
  thread_local Cloud target_sample;
  const std::size_t count = std::min(source.size, target.size);
  resample(source, count, source_sample);
  resample(target, count, target_sample);
  // With the roles swapped, the offers of all the targets to the sampled sources give the prices.
  Workspace<T>& work = hold_auction(target_sample, source_sample);
  load_sources(work, target, scale);
  prices.resize(target.size);
  Scanner<T, Dimension>(work).find_offers(prices);
  for (double& price : prices) price *= -scale * scale;
}

void guess_prices(const Cloud& source, const Cloud& target, double scale, bool warm,
                  std::vector<double>& prices) {
  const auto guess = source.dimension == 2   ? guess_prices_as<float, 2>
                     : source.dimension == 3 ? guess_prices_as<float, 3>
                                             : guess_prices_as<float, 0>;
  guess(source, target, scale, warm, prices);
}

template <class Scanner, class T>
void ship(Workspace<T>& work, const Cloud& source, const Cloud& target, std::vector<Flow>& flows) {
  thread_local GeneralWorkspace general;
  const IntegerMasses masses(source, target, general.amounts);
  Simplex<Scanner>(work, general).run();
  masses.read_flows(general.basis, flows);
}

template <class T, std::size_t Dimension>
bool solve_as(const Cloud& source, const Cloud& target, double scale, const SolveOptions& options,
              Plan& plan) {
  using Scan = Scanner<T, Dimension>;
  Workspace<T>& work = load_points<T>(source, target, scale);
  if (is_assignment(source, target)) {
    if (!assign<Scan>(work, scale, options, plan)) return false;
  } else {
    if (options.warm) load_prices(work, plan.prices, scale);
    ship<Scan>(work, source, target, plan.flows);
  }
  store_prices(work, scale, plan.prices);
  return true;
}

void move_earth(const Cloud& source, const Cloud& target, double scale, std::vector<Flow>& flows) {
  ship<Scanner<float, 0, false>>(load_points<float>(source, target, scale), source, target, flows);
}

bool solve_scaled(const Cloud& source, const Cloud& target, double scale,
                  const SolveOptions& options, Plan& plan) {
  const auto solve = options.precise
                         ? (source.dimension == 2 ? solve_as<double, 2> : solve_as<double, 0>)
                     : source.dimension == 2 ? solve_as<float, 2>
                     : source.dimension == 3 ? solve_as<float, 3>
                                             : solve_as<float, 0>;
  return solve(source, target, scale, options, plan);
}

void find_offers(const Cloud& source, const Cloud& target, std::span<const double> prices,
                 std::span<double> offers) {
  Workspace<double>& work = load_points<double>(source, target, 1);
  std::ranges::copy(prices, work.prices.begin());
  if (source.dimension == 2) return Scanner<double, 2>(work).find_offers(offers);
  Scanner<double, 0>(work).find_offers(offers);
}

}  // namespace wcoreset::transport::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wcoreset {
namespace transport {
HWY_EXPORT(solve_scaled);
HWY_EXPORT(guess_prices);
HWY_EXPORT(find_offers);
HWY_EXPORT(move_earth);

namespace {

double largest_coordinate(const Cloud& cloud) {
  std::array<double, 2> largest{std::numeric_limits<float>::min(), std::abs(cloud.values.back())};
  for (std::size_t i = 0; i + 1 < cloud.values.size(); i += 2) {
    largest = {std::max(largest[0], std::abs(cloud.values[i])),
               std::max(largest[1], std::abs(cloud.values[i + 1]))};
  }
  return std::max(largest[0], largest[1]);
}

double common_scale(const Cloud& source, const Cloud& target) {
  return std::max(largest_coordinate(source), largest_coordinate(target));
}

bool solve(const Cloud& source, const Cloud& target, Plan& plan, SolveOptions options) {
  const double scale = common_scale(source, target);
  const double beyond_float = 1e-6 * scale * scale;
  options.precise = options.precise || options.cutoff < beyond_float;
  if (!HWY_DYNAMIC_DISPATCH(solve_scaled)(source, target, scale, options, plan)) return false;
  plan.cost = transport_cost(source, target, plan.flows);
  if (options.precise || plan.cost >= beyond_float) return true;
  return solve(source, target, plan, {.cutoff = options.cutoff, .precise = true});
}

}  // namespace

bool solve_points(const Cloud& source, const Cloud& target, Plan& plan, SolveOptions options) {
  // Rough prices save the simplex method a third of its pivots, and may show that it is not needed.
  if (!options.warm && !is_assignment(source, target)) {
    estimate_point_prices(source, target, plan.prices, false);
    options.warm = true;
    if (std::isfinite(options.cutoff) && dual_bound(source, target, plan.prices) > options.cutoff) {
      return false;
    }
  }
  return solve(source, target, plan, options);
}

void estimate_point_prices(const Cloud& source, const Cloud& target, std::vector<double>& prices,
                           bool warm) {
  // Against a few targets, many sources need prices more exact than so small an auction gives.
  if (source.size >= 16 * target.size) {
    Cloud sample;
    resample(source, source.size / 3, sample);
    Plan coarse{.prices = std::move(prices)};
    solve_points(sample, target, coarse, {.warm = warm});
    prices = std::move(coarse.prices);
    return;
  }
  HWY_DYNAMIC_DISPATCH(guess_prices)(source, target, common_scale(source, target), warm, prices);
}

double compute_point_emd(const Cloud& source, const Cloud& target) {
  std::vector<Flow> flows;
  HWY_DYNAMIC_DISPATCH(move_earth)(source, target, common_scale(source, target), flows);
  double distance = 0;
  for (const Flow& flow : flows) {
    distance += flow.mass * std::sqrt(squared_distance(source, flow.source, target, flow.target));
  }
  return distance;
}

}  // namespace transport

double transport_cost(const Cloud& source, const Cloud& target, std::span<const Flow> flows) {
  double cost = 0;
  if (source.dimension == 2) {  // twice per planar solve, so worth unrolling
    for (const Flow& flow : flows) {
      const double x = source.at(flow.source, 0) - target.at(flow.target, 0);
      const double y = source.at(flow.source, 1) - target.at(flow.target, 1);
      cost += flow.mass * (x * x + y * y);
    }
    return cost;
  }
  for (const Flow& flow : flows) {
    cost += flow.mass * squared_distance(source, flow.source, target, flow.target);
  }
  return cost;
}

std::vector<double> best_offers(const Cloud& source, const Cloud& target,
                                std::span<const double> prices) {
  std::vector<double> offers(source.size);
  using namespace transport;  // the dispatch macro takes only unqualified names
  HWY_DYNAMIC_DISPATCH(find_offers)(source, target, prices, offers);
  return offers;
}

double dual_bound(const Cloud& source, const Cloud& target, std::span<const double> prices) {
  const auto offers = best_offers(source, target, prices);
  double bound = 0;
  for (std::size_t i = 0; i < source.size; ++i) bound += source.mass(i) * offers[i];
  for (std::size_t j = 0; j < target.size; ++j) bound -= target.mass(j) * prices[j];
  return bound;
}

}  // namespace wcoreset
#endif
