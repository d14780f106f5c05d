#include "wcoreset/core/parallel.hpp"

#include <gtest/gtest.h>
#include <sched.h>

#include <atomic>
#include <future>
#include <latch>
#include <thread>

#include "wcoreset/core/cancellation.hpp"

namespace wcoreset::test {
namespace {

std::size_t sum_in_nested_loops(std::size_t thread_limit, std::size_t count) {
  std::atomic<std::size_t> sum = 0;
  with_threads(thread_limit, [&] {
    parallel_for(count, [&](std::size_t row) {
      parallel_for(count, [&](std::size_t column) { sum += row * count + column; });
    });
  });
  return sum;
}

TEST(ParallelFor, NestedAndConcurrentLoopsVisitEveryIndexOnce) {
  constexpr std::size_t count = 300;
  std::vector<std::future<std::size_t>> sums;
  for (const std::size_t thread_limit : {1, 2, 3, 8})
    sums.push_back(std::async(std::launch::async, sum_in_nested_loops, thread_limit, count));
  for (auto& sum : sums) EXPECT_EQ(sum.get(), count * count * (count * count - 1) / 2);
}

TEST(ParallelFor, UsesAllRequestedThreadsAndNoMore) {
  std::latch all_started(6);
  with_threads(6, [&] { parallel_for(6, [&](std::size_t) { all_started.arrive_and_wait(); }); });

  std::atomic<int> running_count = 0;
  const auto check_concurrency = [&](std::size_t) {
    EXPECT_LE(++running_count, 2);
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    --running_count;
  };
  with_threads(2,
               [&] { parallel_for(9, [&](std::size_t) { parallel_for(9, check_concurrency); }); });
}

TEST(ParallelFor, WorkersTakeTheCallersAffinity) {
  EXPECT_EQ(sum_in_nested_loops(3, 2), 6);  // starts workers with the original affinity
  std::jthread([] {
    const int cpu = sched_getcpu();
    cpu_set_t cpus{};
    CPU_SET(cpu, &cpus);
    ASSERT_EQ(sched_setaffinity(0, sizeof(cpus), &cpus), 0);
    EXPECT_EQ(thread_count(), 1);
    std::latch all_started(3);
    with_threads(3, [&] {
      parallel_for(3, [&](std::size_t) {
        all_started.arrive_and_wait();
        cpu_set_t actual{};
        sched_getaffinity(0, sizeof(actual), &actual);
        EXPECT_TRUE(CPU_EQUAL(&actual, &cpus));
      });
    });
  }).join();
}

TEST(ParallelFor, RethrowsTheErrorOfTheLowestIndex) {
  const auto throw_from_77 = [](std::size_t index) {
    if (index >= 77) throw std::runtime_error(std::to_string(index));
  };
  try {
    with_threads(4, [&] { parallel_for(5000, throw_from_77); });
    FAIL() << "parallel_for did not throw";
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "77");
  }
}

TEST(Cancellation, ReachesAWorkerWhileTheCallerWaitsAndSparesOtherJobs) {
  const auto caller = std::this_thread::get_id();
  bool is_caller_finished = false;
  CancellationToken token([&] { return is_caller_finished; });
  const CancellationScope scope(&token);
  std::latch both_started(2);
  const auto spin_on_worker = [&](std::size_t) {
    both_started.arrive_and_wait();
    while (std::this_thread::get_id() != caller) check_cancellation();
    is_caller_finished = true;
  };
  EXPECT_THROW(with_threads(2, [&] { parallel_for(2, spin_on_worker); }), Cancelled);
  EXPECT_EQ(std::async(std::launch::async, sum_in_nested_loops, 2, 10).get(), 4950);
}

}  // namespace
}  // namespace wcoreset::test
