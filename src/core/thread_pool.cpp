#include "core/thread_pool.hpp"

#include <fmt/core.h>
#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <system_error>
#include <thread>

#include "wcoreset/core/cancellation.hpp"
#include "wcoreset/core/out_of_memory.hpp"

namespace wcoreset::core {
namespace {

using Clock = std::chrono::steady_clock;

/// Longer than the serial sections between short loops, which a wake-up would otherwise dominate.
constexpr std::chrono::microseconds spin_duration{200};
constexpr std::chrono::milliseconds cancellation_poll_interval{10};
constexpr std::size_t worker_stack_bytes = 4U << 20U;
constexpr std::size_t worker_headroom_bytes = 1U << 20U;

std::atomic<ThreadPool*> process_pool = nullptr;
thread_local bool is_worker_thread = false;

// Registered at load time: a fork during a lazy registration would leave its guard locked.
[[maybe_unused]] const int fork_handler_status =
    pthread_atfork(nullptr, nullptr, [] { process_pool = nullptr; });

/// In a shared library, glibc allocates thread-local storage on first use and aborts if it cannot.
/// The first use of the C++ runtime's would otherwise be the `throw` of a `std::bad_alloc`.
void allocate_thread_local_storage() {
  [[maybe_unused]] const volatile bool is_used =
      (std::uncaught_exceptions() > 0) != (get_cancellation_token() != nullptr);
}

/// Starts a detached thread if there is address space for its stack and its thread-local storage.
/// @return 0, or an error number.
int create_thread(void* (*function)(void*), void* argument) {
  constexpr std::size_t probe_bytes = worker_stack_bytes + worker_headroom_bytes;
  void* probe =
      mmap(nullptr, probe_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (probe == MAP_FAILED) return errno;
  munmap(probe, probe_bytes);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, worker_stack_bytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, function, argument);
  pthread_attr_destroy(&attributes);
  return error;
}

/// @return whether `condition` became true before `deadline`.
template <class Condition>
bool spin_until(Clock::time_point deadline, const Condition& condition) {
  while (!condition()) {
    if (Clock::now() >= deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

}  // namespace

ThreadBudget::ThreadBudget(std::size_t requested_count) : thread_count(requested_count) {
  allocate_thread_local_storage();
  sched_getaffinity(0, sizeof(cpus), &cpus);
  if (thread_count == 0) thread_count = static_cast<std::size_t>(std::max(1, CPU_COUNT(&cpus)));
}

ThreadPool& ThreadPool::get_instance() {
  ThreadPool* pool = process_pool;
  if (pool != nullptr) return *pool;
  auto created = std::make_unique<ThreadPool>();
  return process_pool.compare_exchange_strong(pool, created.get()) ? *created.release() : *pool;
}

void ThreadPool::run(SharedTask& task) {
  const ThreadBudget& budget = task.budget_;
  auto lock = lock_mutex();
  const std::size_t helper_count = std::min(task.count_unclaimed(), budget.thread_count) - 1;
  while (worker_count_ < std::min(budget.busy_worker_count + helper_count, budget.thread_count - 1))
    start_worker(budget.thread_count);
  tasks_.push_back(&task);
  ++added_task_count_;
  const std::size_t wake_count = helper_count - std::min(helper_count, spinning_count_);
  const bool wake_all = wake_count >= sleeping_count_;
  lock.unlock();
  if (wake_all) task_added_.notify_all();
  for (std::size_t k = 0; !wake_all && k < wake_count; ++k) task_added_.notify_one();

  task.execute();

  lock = lock_mutex();
  std::erase(tasks_, &task);
  lock.unlock();
  wait_for_workers(task);
}

void ThreadPool::start_worker(std::size_t thread_count) {
  const std::size_t previous_count = worker_count_;
  const int error = create_thread(
      [](void* pool) -> void* { static_cast<ThreadPool*>(pool)->run_worker(); }, this);
  if (error != 0) {
    throw ThreadCreationError(
        fmt::format("out of memory or processes: cannot start thread {} of {}: {}",
                    previous_count + 2, thread_count, std::generic_category().message(error)));
  }
  // Nothing may use up the headroom before the worker has its thread-local storage.
  while (worker_count_ == previous_count) std::this_thread::yield();
}

void ThreadPool::run_worker() {
  allocate_thread_local_storage();
  is_worker_thread = true;
  ++worker_count_;
  cpu_set_t cpus{};
  for (auto lock = lock_mutex();;) {
    SharedTask& task = wait_for_task(lock);
    ThreadBudget& budget = task.budget_;
    ++budget.busy_worker_count;
    ++task.worker_count_;
    lock.unlock();
    if (!CPU_EQUAL(&cpus, &budget.cpus)) {
      cpus = budget.cpus;
      sched_setaffinity(0, sizeof(cpus), &cpus);
    }
    task.execute();
    lock = lock_mutex();
    --budget.busy_worker_count;
    // The task and its budget may be destroyed from here on.
    if (--task.worker_count_ == 0) worker_finished_.notify_all();
  }
}

/// The critical sections are far shorter than a sleep in the kernel.
std::unique_lock<std::mutex> ThreadPool::lock_mutex() {
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock && !spin_until(Clock::now() + spin_duration, [&] { return lock.try_lock(); }))
    lock.lock();
  return lock;
}

/// Prefers the oldest task, so that outer loops go before the loops nested in them.
SharedTask* ThreadPool::find_task() const {
  const auto found = std::ranges::find_if(tasks_, [](const SharedTask* task) {
    return task->budget_.busy_worker_count + 1 < task->budget_.thread_count &&
           task->count_unclaimed() > 0;
  });
  return found == tasks_.end() ? nullptr : *found;
}

SharedTask& ThreadPool::wait_for_task(std::unique_lock<std::mutex>& lock) {
  for (auto deadline = Clock::now() + spin_duration;;) {
    if (SharedTask* task = find_task()) return *task;
    if (Clock::now() >= deadline) {
      ++sleeping_count_;
      task_added_.wait(lock);
      --sleeping_count_;
      deadline = Clock::now() + spin_duration;
      continue;
    }
    const std::size_t seen_count = added_task_count_;
    ++spinning_count_;
    lock.unlock();
    spin_until(deadline, [&] { return added_task_count_ != seen_count; });
    lock = lock_mutex();
    --spinning_count_;
  }
}

void ThreadPool::wait_for_workers(const SharedTask& task) {
  const auto is_finished = [&] { return task.worker_count_ == 0; };
  if (spin_until(Clock::now() + spin_duration, is_finished)) return;
  while (!is_finished()) {
    poll_cancellation();  // the workers see only what the token's own thread has polled
    auto lock = lock_mutex();
    worker_finished_.wait_for(lock, cancellation_poll_interval, is_finished);
  }
}

}  // namespace wcoreset::core

// The linker's --wrap option routes the registration of `thread_local` destructors through here.
// glibc aborts if it cannot allocate one, and workers need none because they never exit.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" int __real___cxa_thread_atexit(void (*destructor)(void*), void* object, void* library);

extern "C" int __wrap___cxa_thread_atexit(void (*destructor)(void*), void* object, void* library) {
  if (wcoreset::core::is_worker_thread) return 0;
  return __real___cxa_thread_atexit(destructor, object, library);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
