#pragma once

#include <initializer_list>

#include "cli/command.hpp"

namespace wcoreset::cli {

inline constexpr std::uint64_t any_count = std::numeric_limits<std::uint64_t>::max();

void declare_format(Options& options, std::string& format);
void declare_labels(Options& options, std::string& directory);
void declare_reading(Options& options, ReadOptions& read);
void declare_comparison(Options& options, Comparison& comparison);
void declare_fan_in(Options& options, Command& command);
/// What `build` and `stream` share, but for the size.
void declare_selection(Options& options, Settings& settings, Command& command);

/// Makes these signals set `caught_signal`, and do nothing else.
void catch_stop_signals(std::initializer_list<int> signals);
/// The last of them, or 0.
[[nodiscard]] int caught_signal();

/// The closing summary of a result.
void announce(const Outcome& outcome, const std::filesystem::path& directory,
              const Context& context);

/// @throws std::system_error if the standard output does not take it.
void print(std::string_view text);

}  // namespace wcoreset::cli
