// Shortest augmenting paths: they complete a partial assignment to an optimal one.
#if defined(WCORESET_TRANSPORT_PATHS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WCORESET_TRANSPORT_PATHS_INL
#undef WCORESET_TRANSPORT_PATHS_INL
#else
#define WCORESET_TRANSPORT_PATHS_INL
#endif

#include <algorithm>
#include <utility>

#include "transport/scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wcoreset::transport::HWY_NAMESPACE {

/// Dijkstra's search from an unassigned source. Each step closes a target, so it always ends.
template <class Scanner, class T>
void augment(Workspace<T>& work, const Scanner& scanner, std::int32_t root,
             CancellationCounter& cancellation) {
  constexpr T infinity = std::numeric_limits<T>::infinity();
  std::ranges::fill(work.lengths, infinity);
  work.closed.clear();
  cancellation.add_work(work.stride);
  Choice<T> next = scanner.relax(root, 0);
  for (std::int32_t owner = none; (owner = work.owners[next.target]) != none;) {
    cancellation.add_work(work.stride);
    work.closed.push_back({next.target, next.best, work.prices[next.target]});
    work.prices[next.target] = infinity;
    work.lengths[next.target] = infinity;
    next = scanner.relax(owner, next.best - work.offers[owner]);
  }
  for (const auto& [target, length, price] : work.closed) {
    work.prices[target] = price + (next.best - length);
    work.offers[work.owners[target]] += next.best - length;
  }
  work.offers[root] = next.best;
  for (std::int32_t target = next.target; target != none;) {
    const auto source = static_cast<std::int32_t>(work.predecessors[target]);
    work.owners[target] = source;
    std::swap(work.partners[source], target);
  }
}

/// Each source in `owners` must have a target whose cost plus price is its offer, and least.
template <class Scanner, class T>
void complete_assignment(Workspace<T>& work) {
  const Scanner scanner(work);
  work.partners.assign(work.sources, none);
  for (std::int32_t j = 0; j < work.targets; ++j) {
    if (work.owners[j] != none) work.partners[work.owners[j]] = j;
  }
  CancellationCounter cancellation;
  for (std::int32_t i = 0; i < work.sources; ++i) {
    if (work.partners[i] == none) augment(work, scanner, i, cancellation);
  }
}

}  // namespace wcoreset::transport::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
