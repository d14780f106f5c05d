// The inner loops: one source against every target, with costs computed from the points.
// Highway includes this file once per instruction set, hence the toggling guard.
#if defined(WCORESET_TRANSPORT_SCAN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WCORESET_TRANSPORT_SCAN_INL
#undef WCORESET_TRANSPORT_SCAN_INL
#else
#define WCORESET_TRANSPORT_SCAN_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <type_traits>

#include "transport/workspace.hpp"
#include "wcoreset/core/cancellation.hpp"

HWY_BEFORE_NAMESPACE();
namespace wcoreset::transport::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
struct Choice {
  std::int32_t target;
  T best;
  T second;
};

/// The least of the values seen in each lane, and where it was. Floats that are not negative order
/// like their bits, and processors compare integers on more ports, so those go as integers.
template <class T, bool NotNegative>
class Least {
  using Tag = hn::CappedTag<T, 16>;
  using IndexTag = hn::RebindToSigned<Tag>;
  using KeyTag = std::conditional_t<NotNegative && sizeof(T) == 4, IndexTag, Tag>;

 public:
  HWY_INLINE Least() {}  // NOLINT(modernize-use-equals-default): it needs the target's attributes

  template <bool Second>
  HWY_INLINE void add(hn::Vec<Tag> values, hn::Vec<IndexTag> index) {
    const auto keys = hn::BitCast(KeyTag(), values);
    if constexpr (Second) second_ = hn::Min(second_, hn::Max(best_, keys));
    where_ = hn::IfThenElse(hn::RebindMask(IndexTag(), hn::Lt(keys, best_)), index, where_);
    best_ = hn::Min(best_, keys);
  }

  template <bool Second>
  [[nodiscard]] HWY_INLINE Choice<T> result() const {
    const KeyTag tag;
    const auto smallest = hn::MinOfLanes(tag, best_);
    const auto winners = hn::Eq(best_, smallest);
    HWY_ALIGN hn::TFromD<IndexTag> places[16];
    hn::Store(where_, IndexTag(), places);
    Choice<T> choice{static_cast<std::int32_t>(places[hn::FindKnownFirstTrue(tag, winners)]),
                     value(smallest), value(smallest)};
    if (Second && HWY_LIKELY(hn::CountTrue(tag, winners) == 1)) {
      choice.second = value(hn::MinOfLanes(tag, hn::IfThenElse(winners, second_, best_)));
    }
    return choice;
  }

 private:
  static HWY_INLINE T value(hn::Vec<KeyTag> keys) { return hn::GetLane(hn::BitCast(Tag(), keys)); }

  hn::Vec<KeyTag> best_ = hn::BitCast(KeyTag(), hn::Set(Tag(), std::numeric_limits<T>::infinity()));
  hn::Vec<KeyTag> second_ = best_;
  hn::Vec<IndexTag> where_ = hn::Zero(IndexTag());
};

/// `Dimension` is 0 if it is known only at run time. A cost is the distance, or else its square.
template <class T, std::size_t Dimension, bool Squared = true>
class Scanner {
  using Tag = hn::CappedTag<T, 16>;
  using Vector = hn::Vec<Tag>;
  using IndexTag = hn::RebindToSigned<Tag>;

 public:
  using Value = T;
  static std::size_t lanes() { return hn::Lanes(Tag()); }

  explicit Scanner(Workspace<T>& work)
      : points_(work.source_points.data()),
        axes_(work.target_axes.data()),
        prices_(work.prices.data()),
        lengths_(work.lengths.data()),
        predecessors_(work.predecessors.data()),
        dimension_(work.dimension),
        stride_(work.stride) {}

  /// The cheapest targets of two sources, whose chains of minima overlap in the processor.
  /// `second` is set only if asked for, and then no price may be negative.
  template <bool Second>
  [[nodiscard]] HWY_INLINE std::array<Choice<T>, 2> choose(std::int32_t one,
                                                           std::int32_t other) const {
    const Tag tag;
    Least<T, Second> first_source;
    Least<T, Second> second_source;
    auto index = hn::Iota(IndexTag(), 0);
    for (std::size_t j = 0; j < stride_; j += lanes(), index = next(index)) {
      const Vector price = hn::Load(tag, prices_ + j);
      first_source.template add<Second>(add_cost(price, point(one), j), index);
      second_source.template add<Second>(add_cost(price, point(other), j), index);
    }
    return {first_source.template result<Second>(), second_source.template result<Second>()};
  }

  /// The least cost plus price of every source.
  void find_offers(std::span<double> offers) const {
    const auto count = static_cast<std::int32_t>(offers.size());
    CancellationCounter cancellation;
    for (std::int32_t i = 0; i < count; i += 2) {
      cancellation.add_work(stride_);
      const std::int32_t other = std::min(i + 1, count - 1);
      const auto choices = choose<false>(i, other);
      offers[i] = choices[0].best;
      offers[other] = choices[1].best;
    }
  }

  /// Shortens the paths to open targets by way of `source`, whose costs count from `offset`.
  /// @return the open target with the shortest path.
  HWY_INLINE Choice<T> relax(std::int32_t source, T offset) const {
    const Tag tag;
    const Vector shift = hn::Set(tag, offset);
    const Vector name = hn::Set(tag, static_cast<T>(source));
    // Local copies: the stores below could alias the originals, which would be loaded again.
    const Scanner self = *this;
    std::array<T, Dimension> local{};
    std::copy_n(point(source), Dimension, local.begin());
    const T* from = Dimension == 0 ? point(source) : local.data();
    Least<T, true> shortest;
    auto index = hn::Iota(IndexTag(), 0);
    for (std::size_t j = 0; j < self.stride_; j += lanes(), index = next(index)) {
      const Vector known = hn::Load(tag, self.lengths_ + j);
      const Vector found = self.add_cost(hn::Add(hn::Load(tag, self.prices_ + j), shift), from, j);
      hn::Store(hn::IfThenElse(hn::Lt(found, known), name, hn::Load(tag, self.predecessors_ + j)),
                tag, self.predecessors_ + j);
      const Vector length = hn::Min(found, known);
      hn::Store(length, tag, self.lengths_ + j);
      shortest.template add<false>(length, index);
    }
    return shortest.template result<false>();
  }

  [[nodiscard]] HWY_INLINE double cost(std::int32_t source, std::int32_t target) const {
    double sum = 0;
    for (std::size_t k = 0; k < dimension(); ++k) {
      const double gap = static_cast<double>(point(source)[k]) - axes_[k * stride_ + target];
      sum += gap * gap;
    }
    return Squared ? sum : std::sqrt(sum);
  }

 private:
  [[nodiscard]] HWY_INLINE std::size_t dimension() const {
    return Dimension == 0 ? dimension_ : Dimension;
  }
  [[nodiscard]] HWY_INLINE const T* point(std::int32_t source) const {
    return points_ + static_cast<std::size_t>(source) * dimension();
  }

  // Differences, not dot products: they keep their digits when points nearly coincide.
  [[nodiscard]] HWY_INLINE Vector add_cost(Vector base, const T* point, std::size_t j) const {
    const Tag tag;
    Vector sum = Squared ? base : hn::Zero(tag);
    for (std::size_t k = 0; k < dimension(); ++k) {
      const Vector gap = hn::Sub(hn::Set(tag, point[k]), hn::Load(tag, axes_ + k * stride_ + j));
      sum = hn::MulAdd(gap, gap, sum);
    }
    return Squared ? sum : hn::Add(base, hn::Sqrt(sum));
  }

  static HWY_INLINE hn::Vec<IndexTag> next(hn::Vec<IndexTag> index) {
    return hn::Add(index, hn::Set(IndexTag(), static_cast<hn::TFromD<IndexTag>>(lanes())));
  }

  const T* points_;
  const T* axes_;
  const T* prices_;
  T* lengths_;
  T* predecessors_;
  std::size_t dimension_;
  std::size_t stride_;
};

}  // namespace wcoreset::transport::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
