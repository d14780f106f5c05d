// The network simplex method: exact transport for unequal sizes and masses.
#if defined(WCORESET_TRANSPORT_SIMPLEX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WCORESET_TRANSPORT_SIMPLEX_INL
#undef WCORESET_TRANSPORT_SIMPLEX_INL
#else
#define WCORESET_TRANSPORT_SIMPLEX_INL
#endif

#include <algorithm>

#include "transport/scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wcoreset::transport::HWY_NAMESPACE {

/// The scan proposes edges in T; whether one improves the plan is decided in double precision, so
/// every pivot lowers the cost and the method ends.
template <class Scanner, class T = typename Scanner::Value>
class Simplex {
 public:
  Simplex(Workspace<T>& work, GeneralWorkspace& general)
      : work_(work), general_(general), basis_(general.basis), scanner_(work) {}

  /// Starts from the plan in which each source in turn takes the cheapest targets left.
  void run() {
    start_greedily();
    // With few targets a scan is cheap beside a pivot, so more of them precede each.
    const std::int32_t block = work_.sources > 2 * work_.targets ? 6 : 2;
    for (bool improved = true; improved;) {
      improved = false;
      recompute_potentials();
      for (std::int32_t first = 0; first < work_.sources; first += block) {
        cancellation_.add_work(work_.stride + work_.sources);
        improved |= improve(first, std::min(first + block, work_.sources));
      }
    }
  }

 private:
  void start_greedily() {
    auto& left = general_.amounts;
    basis_.reset(work_.targets, work_.sources);
    for (std::int32_t i = 0; i < work_.sources; ++i) {
      const std::int32_t source = work_.targets + i;
      for (;;) {
        cancellation_.add_work(work_.stride);
        const std::int32_t target = scanner_.template choose<false>(i, i)[0].target;
        if (left[source] < left[target]) {
          basis_.attach(source, target, left[source]);
          left[target] -= left[source];
          break;
        }
        basis_.attach(target, source, left[target]);
        work_.prices[target] = std::numeric_limits<T>::infinity();
        left[source] -= left[target];
        if (left[source] == 0) return basis_.finish(source);
      }
    }
  }

  /// Derives the potentials from the tree, which clears the rounding errors of the updates.
  void recompute_potentials() {
    auto& potentials = general_.potentials;
    const auto order = basis_.preorder();
    potentials.assign(order.size(), 0);
    for (const std::int32_t node : order.subspan(1)) {
      const std::int32_t parent = basis_[node].parent;
      potentials[node] = node < work_.targets
                             ? potentials[parent] - scanner_.cost(parent - work_.targets, node)
                             : potentials[parent] + scanner_.cost(node - work_.targets, parent);
    }
    publish_prices();
  }

  void publish_prices() {
    std::transform(general_.potentials.begin(), general_.potentials.begin() + work_.targets,
                   work_.prices.begin(), [](double price) { return static_cast<T>(price); });
  }

  /// Pivots on the most improving edge of these sources, if there is one.
  bool improve(std::int32_t first, std::int32_t last) {
    double* potentials = general_.potentials.data();
    double gain = 0x1p-44;  // above the potentials' rounding errors
    std::int32_t source = none;
    std::int32_t target = none;
    const auto consider = [&](std::int32_t i, std::int32_t j) {
      const double saving = potentials[work_.targets + i] - potentials[j] - scanner_.cost(i, j);
      const bool better = saving > gain;
      source = better ? work_.targets + i : source;
      target = better ? j : target;
      gain = std::max(gain, saving);
    };
    for (std::int32_t i = first; i < last; i += 2) {
      const std::int32_t other = std::min(i + 1, last - 1);
      const auto choices = scanner_.template choose<false>(i, other);
      consider(i, choices[0].target);
      consider(other, choices[1].target);
    }
    if (source == none) return false;
    const auto moved = basis_.pivot(source, target);
    const double shift = moved.front() == source ? -gain : gain;
    for (const std::int32_t node : moved) potentials[node] += shift;
    publish_prices();
    return true;
  }

  Workspace<T>& work_;
  GeneralWorkspace& general_;
  Basis& basis_;
  Scanner scanner_;
  CancellationCounter cancellation_;
};

}  // namespace wcoreset::transport::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
