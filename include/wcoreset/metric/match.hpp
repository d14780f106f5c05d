#pragma once

#include <memory>
#include <string_view>

#include "wcoreset/core/motion.hpp"
#include "wcoreset/metric/metric.hpp"

namespace wcoreset {

struct Match {
  double distance = infinity;  ///< of an actual coupling after `motion`, so an upper bound
  double lower_bound = 0;
  bool exact = false;  ///< whether the search was global, so that the bounds meet up to rounding
  Motion motion;       ///< takes the first shape onto the second
};

enum class Effort {
  fast,      ///< the bound that `Metric::distance` gives
  polished,  ///< the local optimum that it leads to
  thorough,  ///< the global optimum where one can be proved; else the best of many starts
};

/// A metric that also tells how to move one instance onto another.
class MatchingMetric : public Metric {
 public:
  /// Shapes of lower dimension are padded with zeros. Their errors are not added.
  [[nodiscard]] virtual Match match(const Shape& a, const Shape& b, Effort effort) const = 0;

  /// Copies of `a` whose estimates and matches start from other motions. There are none if those of
  /// `a` already resolve the best motion onto shapes like `b`.
  [[nodiscard]] virtual std::vector<Shape> make_orientations(const Shape& /*a*/,
                                                             const Shape& /*b*/) const {
    return {};
  }
};

/// The 2-Wasserstein distance up to rotation, reflection and translation. Thorough matches are
/// exact for instances that lie in a plane, in a space of any dimension.
[[nodiscard]] std::unique_ptr<MatchingMetric> rwd_metric();

/// The 2-Wasserstein distance with no motion allowed. Every match is exact.
[[nodiscard]] std::unique_ptr<MatchingMetric> wasserstein_metric();

/// The paper's Algorithm 3: transport and Procrustes by turns, from the identity. It bounds the RWD
/// from above, but does not recognise a turned copy. It takes the shapes of `rwd_metric` too.
[[nodiscard]] std::unique_ptr<MatchingMetric> paper_rwd_metric();

/// @throws InputError unless `name` is "rwd" or "wasserstein".
[[nodiscard]] std::unique_ptr<MatchingMetric> metric_named(std::string_view name);

}  // namespace wcoreset
