#include "wcoreset/core/parallel.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "core/thread_pool.hpp"
#include "wcoreset/core/cancellation.hpp"

namespace wcoreset {
namespace {

using core::ThreadBudget;

/// A thread claims this fraction of its share of the unclaimed indices at a time.
constexpr std::size_t chunks_per_thread = 16;

thread_local ThreadBudget* installed_budget = nullptr;

class BudgetScope {
 public:
  explicit BudgetScope(ThreadBudget& budget)
      : enclosing_budget_(std::exchange(installed_budget, &budget)) {}
  ~BudgetScope() { installed_budget = enclosing_budget_; }
  BudgetScope(const BudgetScope&) = delete;
  BudgetScope& operator=(const BudgetScope&) = delete;

 private:
  ThreadBudget* enclosing_budget_;
};

class ParallelLoop final : public core::SharedTask {
 public:
  ParallelLoop(std::size_t count, const std::function<void(std::size_t)>& body)
      : SharedTask(*installed_budget), body_(body), end_(count) {}

  [[nodiscard]] std::size_t count_unclaimed() const override {
    const std::size_t end = end_;
    return end - std::min<std::size_t>(end, next_);
  }

  void execute() noexcept override {
    const BudgetScope budget_scope(get_budget());
    const CancellationScope cancellation_scope(token_);
    const std::size_t chunk_count = chunks_per_thread * get_budget().thread_count;
    while (const std::size_t unclaimed_count = count_unclaimed()) {
      const std::size_t chunk_size = 1 + unclaimed_count / chunk_count;
      const std::size_t first = next_.fetch_add(chunk_size);
      for (std::size_t index = first; index < first + chunk_size && index < end_; ++index)
        call_body(index);
    }
  }

  void rethrow_error() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void call_body(std::size_t index) {
    try {
      check_cancellation();
      body_(index);
    } catch (...) {
      const std::scoped_lock lock(error_mutex_);
      if (index >= end_) return;
      end_ = index;
      error_ = std::current_exception();
    }
  }

  const std::function<void(std::size_t)>& body_;
  CancellationToken* token_ = get_cancellation_token();
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> end_;  ///< the count, or the lowest index that has thrown
  std::mutex error_mutex_;
  std::exception_ptr error_;
};

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (installed_budget == nullptr) return with_threads(0, [&] { parallel_for(count, body); });
  ParallelLoop loop(count, body);
  if (count > 1 && installed_budget->thread_count > 1) {
    core::ThreadPool::get_instance().run(loop);
  } else {
    loop.execute();
  }
  loop.rethrow_error();
}

void with_threads(std::size_t threads, const std::function<void()>& work) {
  if (threads == 0 && installed_budget != nullptr) return work();
  ThreadBudget budget(threads);
  const BudgetScope scope(budget);
  work();
}

std::size_t thread_count() {
  return installed_budget != nullptr ? installed_budget->thread_count
                                     : ThreadBudget(0).thread_count;
}

}  // namespace wcoreset
