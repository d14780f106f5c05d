#include "wcoreset/io/line_stream.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <system_error>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/line_sieve.hpp"
#include "io/pipe_producers.hpp"

namespace wcoreset {

using Clock = std::chrono::steady_clock;

struct LineStream::State {
  std::string name;
  int descriptor = -1;
  bool closed = false;  ///< by the writer
  std::string pending;
  std::size_t start = 0;     ///< of the next line in `pending`
  std::size_t searched = 0;  ///< no line feed lies between `start` and here
  std::uint64_t line = 1;
  io::LineSieve sieve;
  std::optional<io::PipeProducers> producers;

  [[noreturn]] void fail(std::string_view action) const {
    const std::string cause = std::generic_category().message(errno);
    io::refuse("{}: cannot be {}: {}", name, action, cause);
  }

  /// The first record among the lines that have arrived whole.
  std::optional<Record> take() {
    while (start < pending.size()) {
      const std::size_t feed = pending.find('\n', searched);
      searched = feed == std::string::npos ? pending.size() : feed + 1;
      io::check_record_size(searched - start);
      if (feed == std::string::npos && !closed) break;
      auto record = sieve.sift(std::string_view(pending).substr(start, searched - start), line);
      start = searched;
      ++line;
      if (record) return record;
    }
    return std::nullopt;
  }

  /// False if the deadline or a signal came first.
  bool receive(Clock::time_point deadline) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const auto timeout = static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, INT_MAX));
    pollfd request{descriptor, POLLIN, 0};
    const int ready = ::poll(&request, 1, timeout);
    if (ready == 0) return false;
    if (ready > 0 && !producers) producers.emplace(descriptor);  // a FIFO has no writer earlier
    std::array<char, 1U << 16U> block;
    const ssize_t count = ready < 0 ? -1 : ::read(descriptor, block.data(), block.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) return false;
    if (count < 0) fail("read");

    pending.erase(0, start);
    searched -= start;
    start = 0;
    pending.append(block.data(), count);
    closed = count == 0;
    // Before the last line is taken: a producer that failed may have left it incomplete.
    if (closed && producers)
      at_place([&] { return name; }, [&] { producers->check_exit_statuses(); });
    return true;
  }
};

LineStream::LineStream(const std::filesystem::path& path) : state_(std::make_unique<State>()) {
  state_->name = path == "-" ? "standard input" : path.string();
  state_->descriptor = path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (state_->descriptor < 0) state_->fail("opened");
  if (path == "-") state_->producers.emplace(state_->descriptor);
}

LineStream::~LineStream() { ::close(state_->descriptor); }

std::optional<Record> LineStream::next(std::chrono::milliseconds patience) {
  State& state = *state_;
  const auto place = [&] { return fmt::format("{}:{}", state.name, state.line); };
  const auto deadline = Clock::now() + patience;
  for (bool late = false;; late = Clock::now() >= deadline) {
    if (auto record = at_place(place, [&] { return state.take(); })) return record;
    if (late || state.closed || !state.receive(deadline)) return std::nullopt;
  }
}

bool LineStream::ended() const { return state_->closed && state_->start == state_->pending.size(); }

}  // namespace wcoreset
