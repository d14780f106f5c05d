#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "wcoreset/jobs/job.hpp"

namespace CLI {
class App;
}

namespace wcoreset::cli {

enum ExitStatus : int { done = 0, failed = 1, wrong_input = 2, stopped = 75 };

/// The options of one command. It keeps CLI11, which is slow to compile, in a single source file.
/// A bound variable keeps its value, which the help shows, unless the option is given.
class Options {
 public:
  explicit Options(CLI::App& app) : app_(app) {}

  /// A name without dashes is a required argument; so is "-o,--output".
  void text(const std::string& name, std::string& value, const std::string& help);
  void path(const std::string& name, std::filesystem::path& value, const std::string& help);
  void paths(const std::string& name, Paths& values, const std::string& help);
  void flag(const std::string& name, bool& value, const std::string& help);
  void choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
              const std::string& help);

  template <class Number>
  struct Range {
    Number least;
    Number most;
  };
  /// `Value` is a number or an optional one.
  template <class Value>
  void integer(const std::string& name, Value& value, Range<std::uint64_t> range,
               const std::string& help) {
    bind_integer(name, [&value](std::uint64_t given) { value = given; }, range, help, shown(value));
  }
  template <class Value>
  void real(const std::string& name, Value& value, Range<double> range, const std::string& help) {
    bind_real(name, [&value](double given) { value = given; }, range, help, shown(value));
  }

 private:
  template <class Number>
  static std::optional<double> shown(Number value) {
    return value != 0 ? std::optional(static_cast<double>(value)) : std::nullopt;
  }
  template <class Number>
  static std::optional<double> shown(std::optional<Number> /*value*/) {
    return std::nullopt;
  }
  void bind_integer(const std::string& name, const std::function<void(std::uint64_t)>& set,
                    Range<std::uint64_t> range, const std::string& help,
                    std::optional<double> usual);
  void bind_real(const std::string& name, const std::function<void(double)>& set,
                 Range<double> range, const std::string& help, std::optional<double> usual);

  CLI::App& app_;
};

/// @throws InputError, naming the option, unless `text` is a decimal number in the range.
[[nodiscard]] std::uint64_t parse_integer(const std::string& option, const std::string& text,
                                          Options::Range<std::uint64_t> range);
[[nodiscard]] double parse_real(const std::string& option, const std::string& text,
                                Options::Range<double> range);

class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(Options& options) = 0;
  /// Runs before MPI starts, so that no early signal finds the process without its handlers.
  virtual void catch_signals() const {}
  /// Otherwise only the leader runs it under a launcher.
  [[nodiscard]] virtual bool uses_all_ranks() const { return false; }
  virtual ExitStatus run(const Context& context) = 0;

  std::size_t threads = 0;
  std::size_t fan_in = 4;
  bool quiet = false;
  std::set<std::string> given_options;
};

std::unique_ptr<Command> align_command();
std::unique_ptr<Command> build_command();
std::unique_ptr<Command> distance_command();
std::unique_ptr<Command> generate_command();
std::unique_ptr<Command> info_command();
std::unique_ptr<Command> kernel_command();
std::unique_ptr<Command> report_command();
std::unique_ptr<Command> stream_command();
std::unique_ptr<Command> subset_command();
std::unique_ptr<Command> verify_command();

/// A command to run, or else the text that was asked for, or else what is wrong with the arguments.
struct Invocation {
  std::unique_ptr<Command> command;
  std::string text;
  std::string error;
};

[[nodiscard]] Invocation parse_arguments(int count, const char* const* arguments);

}  // namespace wcoreset::cli
