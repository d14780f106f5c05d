// An auction that brings the prices of an assignment problem close to optimal ones.
#if defined(WCORESET_TRANSPORT_AUCTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WCORESET_TRANSPORT_AUCTION_INL
#undef WCORESET_TRANSPORT_AUCTION_INL
#else
#define WCORESET_TRANSPORT_AUCTION_INL
#endif

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "transport/scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wcoreset::transport::HWY_NAMESPACE {

/// Every stage has a budget of bids, so ties and price wars cannot stall it: what it leaves
/// unassigned goes to the shortest paths, which also make the result exact.
template <class Scanner, class T = typename Scanner::Value>
class Auction {
 public:
  explicit Auction(Workspace<T>& work)
      : work_(work), scanner_(work), count_(static_cast<std::size_t>(work.sources)) {
    work_.owners.resize(count_);
    work_.bidders.resize(std::bit_ceil(count_ + 1));
  }

  /// Bids in ever smaller steps. @return false if the sum of the costs must exceed `cutoff`.
  bool approach(T spacing, bool warm, T cutoff) {
    const std::size_t stragglers = 3 + count_ / 128;
    if (spacing == 0 || count_ <= 2 * stragglers) return true;
    T step = spacing * (warm ? T{0.9} : T{3.6});
    open();
    // A stage that drags on is a price war, which larger steps end.
    bool done = bid(step, 3 * count_, stragglers);
    for (int doubling = 0; !done && doubling < max_doublings; ++doubling) {
      step *= 2;
      done = bid(step, count_ / 2, stragglers);
    }
    // Steps are fine enough once they no longer blur the choice between a source's best targets.
    for (int stage = 0; 3 * clear_bids_ < head_ && stage < max_stages; ++stage) {
      if (bound() > cutoff) return false;
      step /= 4;
      open();
      bid(step, 16 * count_, stragglers);
    }
    return bound() <= cutoff;
  }

  /// Leaves in `owners` a partial assignment in which each source has a cheapest target.
  /// @return false if the sum of the costs must exceed `cutoff`.
  bool settle(T cutoff) {
    open();
    bid(0, 2 * count_, 0);
    return bound() <= cutoff;
  }

  /// The typical cost of reaching the nearest target, which sets the size of the steps.
  /// Prices must be zero.
  [[nodiscard]] T spacing() const {
    constexpr std::int32_t samples = 12;
    T sum = 0;
    for (std::int32_t k = 0; k < samples; k += 2) {
      const auto [one, other] = scanner_.template choose<false>(k * work_.sources / samples,
                                                                (k + 1) * work_.sources / samples);
      sum += one.best + other.best;
    }
    return sum / samples;
  }

 private:
  static constexpr int max_doublings = 24;
  static constexpr int max_stages = 8;

  void open() {
    std::ranges::fill(work_.owners, none);
    std::iota(work_.bidders.begin(), work_.bidders.end(), 0);
    head_ = 0;
    clear_bids_ = 0;
    tail_ = count_;
  }

  /// @return whether at most `stragglers` sources are left without a target.
  bool bid(T step, std::size_t budget, std::size_t stragglers) {
    std::int32_t* bidders = work_.bidders.data();
    std::int32_t* owners = work_.owners.data();
    T* prices = work_.prices.data();
    T* offers = work_.offers.data();
    const std::size_t wrap = work_.bidders.size() - 1;
    const Scanner scanner = scanner_;
    std::size_t head = head_;
    std::size_t tail = tail_;
    std::size_t clear_bids = 0;
    const auto award = [&](std::int32_t source, const Choice<T>& choice) {
      prices[choice.target] += choice.second - choice.best + step;
      offers[source] = choice.second;
      clear_bids += choice.second - choice.best > step ? 1 : 0;
      const std::int32_t outbid = std::exchange(owners[choice.target], source);
      bidders[tail & wrap] = outbid;
      tail += outbid != none ? 1 : 0;
    };
    const std::size_t target_count = count_;
    CancellationCounter cancellation;
    for (const std::size_t last = head + budget; tail - head > stragglers && head < last;) {
      cancellation.add_work(target_count);
      const std::int32_t one = bidders[head & wrap];
      const std::int32_t other = tail - head > 1 ? bidders[(head + 1) & wrap] : one;
      const auto choices = scanner.template choose<true>(one, other);
      award(one, choices[0]);
      ++head;
      if (choices[1].target != choices[0].target) {
        award(other, choices[1]);
        ++head;
      }
    }
    head_ = head;
    tail_ = tail;
    clear_bids_ += clear_bids;
    return tail - head <= stragglers;
  }

  /// Prices only rise, so the offers of earlier bids still bound the optimum from below.
  [[nodiscard]] T bound() const {
    T sum = 0;
    for (std::size_t i = 0; i < count_; ++i) sum += work_.offers[i] - work_.prices[i];
    return sum;
  }

  Workspace<T>& work_;
  Scanner scanner_;
  std::size_t count_;
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
  std::size_t clear_bids_ = 0;  ///< those of this stage whose margin exceeded the step
};

}  // namespace wcoreset::transport::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
