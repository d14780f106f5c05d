#pragma once

#include <sched.h>

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <vector>

namespace wcoreset::core {

/// The threads and CPUs that all parallel loops of one job share, nested loops included.
struct ThreadBudget {
  /// Takes the calling thread's CPU affinity. A `requested_count` of 0 means one thread per CPU.
  explicit ThreadBudget(std::size_t requested_count);

  cpu_set_t cpus{};
  std::size_t thread_count;
  std::size_t busy_worker_count = 0;  ///< guarded by the pool's mutex
};

/// Work that any number of threads can execute together.
class SharedTask {
 public:
  explicit SharedTask(ThreadBudget& budget) : budget_(budget) {}
  virtual ~SharedTask() = default;

  /// The number of work units that no thread has claimed.
  [[nodiscard]] virtual std::size_t count_unclaimed() const = 0;
  /// Claims and executes work units until none is unclaimed.
  virtual void execute() noexcept = 0;

 protected:
  [[nodiscard]] ThreadBudget& get_budget() const { return budget_; }

 private:
  friend class ThreadPool;

  ThreadBudget& budget_;
  std::atomic<std::size_t> worker_count_ = 0;
};

/// The worker threads of the process. They start on demand and never exit. A child of `fork`
/// abandons its parent's pool, whose threads it lacks, and creates its own.
class ThreadPool {
 public:
  [[nodiscard]] static ThreadPool& get_instance();

  /// Executes `task` on this thread and on idle workers, and waits for those workers.
  /// @throws std::bad_alloc, before executing anything, if a worker cannot be started.
  void run(SharedTask& task);

 private:
  void start_worker(std::size_t thread_count);
  [[noreturn]] void run_worker();
  [[nodiscard]] std::unique_lock<std::mutex> lock_mutex();
  [[nodiscard]] SharedTask* find_task() const;
  [[nodiscard]] SharedTask& wait_for_task(std::unique_lock<std::mutex>& lock);
  void wait_for_workers(const SharedTask& task);

  std::mutex mutex_;
  std::condition_variable task_added_;
  std::condition_variable worker_finished_;
  std::vector<SharedTask*> tasks_;
  std::atomic<std::size_t> worker_count_ = 0;
  std::size_t spinning_count_ = 0;
  std::size_t sleeping_count_ = 0;
  std::atomic<std::size_t> added_task_count_ = 0;  ///< spinning workers read it without the mutex
};

}  // namespace wcoreset::core
