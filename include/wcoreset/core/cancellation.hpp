#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <thread>

namespace wcoreset {

/// Thrown at a cancellation point. An object that the interrupted code was modifying can be
/// destroyed or assigned to, but its value is unspecified.
class Cancelled : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "the job was cancelled"; }
};

/// The cancellation state of one job.
class CancellationToken {
 public:
  /// @param is_requested is called only on the constructing thread: at each of its cancellation
  /// points, and periodically while it waits for other threads or ranks. It must be cheap and must
  /// not throw. Once it returns true, the token stays cancelled.
  explicit CancellationToken(std::function<bool()> is_requested)
      : is_requested_(std::move(is_requested)) {}

  [[nodiscard]] bool is_cancelled();

 private:
  std::function<bool()> is_requested_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::atomic<bool> cancelled_ = false;
};

/// Installs `token` on this thread, and on the threads of its `parallel_for` calls, until it is
/// destroyed. It replaces any enclosing token, so a null `token` makes a section uncancellable.
/// Code that makes `Team` calls needs `Team::run_cancellable` instead.
class CancellationScope {
 public:
  explicit CancellationScope(CancellationToken* token);
  ~CancellationScope();
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;

 private:
  CancellationToken* enclosing_token_;
};

/// The token installed on this thread, or null.
[[nodiscard]] CancellationToken* get_cancellation_token();

/// Polls the installed token; false if there is none.
bool poll_cancellation();

/// A cancellation point. `parallel_for` has one before each index, and the solvers have one about
/// every millisecond. @throws Cancelled if the installed token is cancelled.
void check_cancellation();

/// Amortizes `check_cancellation` over the iterations of an inner loop.
class CancellationCounter {
 public:
  /// @param operation_count the iteration's cost, in operations of about a nanosecond.
  void add_work(std::size_t operation_count) {
    operation_count_ += operation_count;
    if (operation_count_ >= operations_per_check) [[unlikely]] {
      operation_count_ = 0;
      check_cancellation();
    }
  }

 private:
  static constexpr std::size_t operations_per_check = std::size_t{1} << 20U;

  std::size_t operation_count_ = 0;
};

/// Returns a predicate that becomes true `grace_seconds` after it first finds `is_requested` true.
/// Its copies share the timer.
[[nodiscard]] std::function<bool()> add_grace_period(std::function<bool()> is_requested,
                                                     double grace_seconds);

}  // namespace wcoreset
