#include "metric/fit.hpp"
#include "wcoreset/metric/match.hpp"

namespace wcoreset {
namespace {

/// The paper leaves this number, its T_align, open.
constexpr int alternations = 5;

class PaperRwd final : public MatchingMetric {
 public:
  [[nodiscard]] double distance(const Shape& a, const Shape& b, double /*cutoff*/) const override {
    return match(a, b, Effort::fast).distance;
  }

  /// The first translation is the difference of the centroids whatever the coupling, and the
  /// optimal coupling does not depend on it, so the shapes are centred from the start.
  [[nodiscard]] Match match(const Shape& a, const Shape& b, Effort /*effort*/) const override {
    thread_local metric::Fit fit;
    fit.reset(a, b);
    metric::Matrix rotation = metric::identity(fit.dimension());
    fit.descend(rotation, alternations);
    return metric::best_match(fit, a, b);
  }
};

}  // namespace

std::unique_ptr<MatchingMetric> paper_rwd_metric() { return std::make_unique<PaperRwd>(); }

}  // namespace wcoreset
