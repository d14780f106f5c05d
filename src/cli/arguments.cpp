#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "cli/command.hpp"
#include "wcoreset/core/errors.hpp"

namespace wcoreset::cli {
namespace {

template <class Number>
Number parse_number(const std::string& option, const std::string& text,
                    Options::Range<Number> range, std::string_view kind) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number);
  if (parsed.ec == std::errc{} && parsed.ptr == end && number >= range.least &&
      number <= range.most) {
    return number;
  }
  throw InputError(fmt::format("{} takes {} from {} to {}, not '{}'", option, kind, range.least,
                               range.most, text));
}

CLI::Option* add_option(CLI::App& app, const std::string& name, const std::string& help,
                        const std::function<void(const std::string&)>& set,
                        const std::string& usual) {
  const bool required = usual.empty() && (name.front() != '-' || name.starts_with("-o,"));
  return app.add_option_function<std::string>(name, set, help)
      ->required(required)
      ->default_str(usual);
}

std::string format_usual(std::optional<double> usual) {
  return usual ? fmt::format("{}", *usual) : "";
}

struct Entry {
  const char* name;
  const char* help;
  std::unique_ptr<Command> (*make)();
};

constexpr std::array entries{
    Entry{"build", "Select a coreset from files", build_command},
    Entry{"stream", "Select a coreset in one pass over a pipe or file", stream_command},
    Entry{"verify", "Check a result against its input", verify_command},
    Entry{"align", "Move test instances onto their nearest centres", align_command},
    Entry{"report", "Compare a result with a uniform sample in an HTML page", report_command},
    Entry{"distance", "Print the distances between instances as CSV", distance_command},
    Entry{"info", "Describe and check a dataset", info_command},
    Entry{"subset", "Apply a result's selection to a parallel file", subset_command},
    Entry{"generate", "Write random instances", generate_command},
    Entry{"kernel", "Keep the few points that give a point set its widths", kernel_command}};

}  // namespace

std::uint64_t parse_integer(const std::string& option, const std::string& text,
                            Options::Range<std::uint64_t> range) {
  return parse_number(option, text, range, "a whole number");
}

double parse_real(const std::string& option, const std::string& text,
                  Options::Range<double> range) {
  return parse_number(option, text, range, "a number");
}

void Options::text(const std::string& name, std::string& value, const std::string& help) {
  add_option(app_, name, help, [&value](const std::string& given) { value = given; }, value);
}

void Options::path(const std::string& name, std::filesystem::path& value, const std::string& help) {
  const auto set = [&value, name](const std::string& given) {
    if (given.empty()) throw InputError(name + " needs a path");
    value = given;
  };
  add_option(app_, name, help, set, value)->type_name("PATH");
}

void Options::paths(const std::string& name, Paths& values, const std::string& help) {
  const auto set = [&values](const std::vector<std::string>& given) {
    values.assign(given.begin(), given.end());
  };
  app_.add_option_function<std::vector<std::string>>(name, set, help)
      ->required(name.front() != '-')
      ->type_name("PATH");
}

void Options::flag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag_callback(name, [&value] { value = true; }, help);
}

void Options::choice(const std::string& name, std::string& value,
                     const std::vector<std::string>& choices, const std::string& help) {
  add_option(
      app_, name, help, [&value](const std::string& given) { value = given; }, value)
      ->check(CLI::IsMember(choices));
}

void Options::bind_integer(const std::string& name, const std::function<void(std::uint64_t)>& set,
                           Range<std::uint64_t> range, const std::string& help,
                           std::optional<double> usual) {
  add_option(
      app_, name, help, [=](const std::string& given) { set(parse_integer(name, given, range)); },
      format_usual(usual))
      ->type_name("INT");
}

void Options::bind_real(const std::string& name, const std::function<void(double)>& set,
                        Range<double> range, const std::string& help, std::optional<double> usual) {
  add_option(
      app_, name, help, [=](const std::string& given) { set(parse_real(name, given, range)); },
      format_usual(usual))
      ->type_name("NUMBER");
}

Invocation parse_arguments(int count, const char* const* arguments) {
  CLI::App app(
      "Selects a small subset of TSP, CVRP or MIS instances with every instance provably near it.",
      "wcoreset");
  app.set_version_flag("--version", "wcoreset " WCORESET_VERSION);
  app.require_subcommand(0, 1);
  std::vector<std::unique_ptr<Command>> commands;
  for (const Entry& entry : entries) {
    Command& command = *commands.emplace_back(entry.make());
    Options options(*app.add_subcommand(entry.name, entry.help));
    command.declare(options);
    options.integer("--threads", command.threads, {1, 4096},
                    "Threads of each rank; by default, its share of the CPUs");
    options.flag("-q,--quiet", command.quiet, "Print only errors");
  }
  try {
    app.parse(count, arguments);
  } catch (const CLI::CallForVersion&) {
    return {.text = app.version() + '\n'};
  } catch (const CLI::CallForHelp&) {
    return {.text = app.help()};
  } catch (const std::runtime_error& error) {
    return {.error = fmt::format("{} (see --help)", error.what())};
  }
  for (std::size_t k = 0; k < entries.size(); ++k) {
    if (!app.got_subcommand(entries[k].name)) continue;
    for (const CLI::Option* option : app.get_subcommand(entries[k].name)->parse_order()) {
      commands[k]->given_options.insert(option->get_name());
    }
    return {std::move(commands[k])};
  }
  return {.error = "give a command\n\n" + app.help()};
}

}  // namespace wcoreset::cli
