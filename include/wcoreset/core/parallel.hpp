#pragma once

#include <cstddef>
#include <functional>

namespace wcoreset {

/// Calls `body` for 0 .. count-1 on all threads. If calls throw, the exception of the lowest index
/// is rethrown, so the error does not depend on the threads either. Calls may be nested,
/// concurrent, or in a child of `fork`.
/// @throws Cancelled (see cancellation.hpp); std::bad_alloc if a thread cannot be started.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Runs `work` with `parallel_for` on that many threads; 0 means every CPU this process may use.
void with_threads(std::size_t threads, const std::function<void()>& work);

/// The number of threads that `parallel_for` uses here.
[[nodiscard]] std::size_t thread_count();

}  // namespace wcoreset
