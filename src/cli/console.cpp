#include "cli/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace wcoreset::cli {
namespace {

constexpr std::string_view erase_line = "\r\033[K";

/// A failure to tell progress must not end the job.
void say(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

Console::Console() : is_terminal_(isatty(STDERR_FILENO) != 0), next_update_(is_terminal_ ? 0 : 1) {}

void Console::update(std::string_view phase, double done, std::string_view detail) {
  const double now = running_.seconds();
  if (now < next_update_) return;
  // A log gets lines often at first, and once a minute in a long run.
  next_update_ = now + (is_terminal_ ? 0.1 : std::clamp(now / 4, 2.0, 60.0));
  std::string text(phase);
  if (done >= 0) {
    constexpr int width = 24;
    const auto filled = static_cast<std::size_t>(std::min(done, 1.0) * width);
    if (is_terminal_) text += fmt::format(" [{:{}}]", std::string(filled, '#'), width);
    text += fmt::format(" {:.0f}%", 100 * done);
  }
  text += fmt::format("{}{} ({:.0f} s)", detail.empty() ? "" : ", ", detail, now);
  say(is_terminal_ ? std::string(erase_line) + text : "wcoreset: " + text + '\n');
  bar_is_shown_ = is_terminal_;
}

void Console::note(std::string_view message) {
  pause();
  say(fmt::format("wcoreset: {}\n", message));
}

void Console::pause() {
  if (bar_is_shown_) say(std::string(erase_line));
  bar_is_shown_ = false;
}

}  // namespace wcoreset::cli
