#include "wcoreset/core/cancellation.hpp"

#include <memory>
#include <optional>
#include <utility>

#include "wcoreset/core/stopwatch.hpp"

namespace wcoreset {
namespace {

thread_local CancellationToken* installed_token = nullptr;

}  // namespace

bool CancellationToken::is_cancelled() {
  if (cancelled_.load(std::memory_order_relaxed)) return true;
  if (std::this_thread::get_id() != owner_ || !is_requested_()) return false;
  cancelled_.store(true, std::memory_order_relaxed);
  return true;
}

CancellationScope::CancellationScope(CancellationToken* token)
    : enclosing_token_(std::exchange(installed_token, token)) {}

CancellationScope::~CancellationScope() { installed_token = enclosing_token_; }

CancellationToken* get_cancellation_token() { return installed_token; }

bool poll_cancellation() { return installed_token != nullptr && installed_token->is_cancelled(); }

void check_cancellation() {
  if (poll_cancellation()) throw Cancelled();
}

std::function<bool()> add_grace_period(std::function<bool()> is_requested, double grace_seconds) {
  return [is_requested = std::move(is_requested), grace_seconds,
          since_request = std::make_shared<std::optional<Stopwatch>>()] {
    std::optional<Stopwatch>& timer = *since_request;
    if (!timer && is_requested()) timer.emplace();
    return timer && timer->seconds() >= grace_seconds;
  };
}

}  // namespace wcoreset
