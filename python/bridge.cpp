#include "bridge.hpp"

#include <future>

#include "wcoreset/core/cancellation.hpp"
#include "wcoreset/core/parallel.hpp"
#include "wcoreset/core/stopwatch.hpp"

namespace wcoreset::python {
namespace {

/// Each signal check and progress update acquires the GIL.
constexpr double callback_interval_seconds = 0.1;

/// Passes progress to a Python object.
class ProgressRelay final : public Progress {
 public:
  explicit ProgressRelay(nb::handle listener) : listener_(listener) {}

  void update(std::string_view phase, double done, std::string_view detail) override {
    if (since_update_.seconds() < callback_interval_seconds) return;
    since_update_.lap();
    const nb::gil_scoped_acquire gil;
    listener_.attr("update")(std::string(phase), done, std::string(detail));
  }

  void note(std::string_view message) override {
    const nb::gil_scoped_acquire gil;
    listener_.attr("note")(std::string(message));
  }

 private:
  nb::handle listener_;
  Stopwatch since_update_;
};

/// Runs Python's pending signal handlers, which do nothing outside the main thread.
class SignalPoller {
 public:
  /// @return whether a handler has raised.
  bool poll_signals() {
    if (!error_ && since_poll_.seconds() >= callback_interval_seconds) {
      const nb::gil_scoped_acquire gil;
      if (PyErr_CheckSignals() != 0) error_ = std::make_exception_ptr(nb::python_error());
      since_poll_.lap();
    }
    return error_ != nullptr;
  }

  void rethrow_error() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  Stopwatch since_poll_;
  std::exception_ptr error_;
};

}  // namespace

void run_interruptibly(std::size_t threads, const std::function<void()>& work) {
  const nb::gil_scoped_release no_gil;
  // A call from a signal handler interrupts a solve, whose thread-local buffers are in use.
  if (get_cancellation_token() != nullptr)
    return std::async(std::launch::async, [&] { with_threads(threads, work); }).get();

  SignalPoller poller;
  CancellationToken token([&] { return poller.poll_signals(); });
  const CancellationScope scope(&token);
  try {
    with_threads(threads, work);
  } catch (...) {
    poller.rethrow_error();
    throw;
  }
  poller.rethrow_error();  // `work` may finish before its next cancellation point
}

void run_with_listener(nb::handle listener, const std::function<void(Progress&)>& work) {
  ProgressRelay relay(listener);
  run_interruptibly(nb::cast<std::size_t>(listener.attr("threads")), [&] { work(relay); });
}

}  // namespace wcoreset::python
