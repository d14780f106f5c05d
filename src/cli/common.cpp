#include "cli/common.hpp"

#include <fmt/core.h>

#include <atomic>
#include <csignal>

#include "jobs/sidecars.hpp"
#include "jobs/stream_state.hpp"
#include "wcoreset/io/results/output.hpp"

namespace wcoreset::cli {
namespace {

std::atomic<int> last_signal = 0;

void remember(int signal) { last_signal = signal; }

}  // namespace

void declare_format(Options& options, std::string& format) {
  options.choice("--format", format, format_names(),
                 "The input's format; by default, told by its content");
}

void declare_labels(Options& options, std::string& directory) {
  options.text("--labels", directory,
               "The directory of the input's sidecar files (.sol, .tour, .result)");
}

void declare_reading(Options& options, ReadOptions& read) {
  declare_format(options, read.format);
  options.integer("--dimension", read.dimension, {1, max_dimension},
                  "Coordinates of a point, where the file does not tell; by default 2");
  options.choice("--embedding", read.embedding, {"mds", "isomap", "laplacian"},
                 "How a graph becomes points");
  options.integer("--embedding-dim", read.embedding_dimension, {1, max_dimension},
                  "Dimensions of a graph's points");
}

void declare_comparison(Options& options, Comparison& comparison) {
  options.choice("--metric", comparison.metric, {"rwd", "wasserstein"},
                 "The Wasserstein distance up to rigid motion, or with no motion");
  options.flag("--normalize", comparison.normalize, "Scale every instance to a common size first");
  options.integer("--sketch", comparison.sketch, {1, max_points},
                  "Compare covers of this many points, and add their errors to the distances");
  declare_reading(options, comparison.read);
}

void declare_fan_in(Options& options, Command& command) {
  options.integer("--fan-in", command.fan_in, {2, 1U << 20U},
                  "Ranks that one node of the merge tree combines");
}

void declare_selection(Options& options, Settings& settings, Command& command) {
  options.real("--radius", settings.radius, {0, 1e300},
               "Choose until every instance is this close to a centre");
  options.integer("--seed", settings.seed, {0, any_count},
                  "Seed of the partition and the first centres");
  options.integer("--ddim", settings.ddim, {1, 8},
                  "Doubling dimension: a tree node has up to 4^ddim children");
  declare_fan_in(options, command);
  declare_comparison(options, settings.comparison);
  declare_labels(options, settings.comparison.read.labels);
}

void catch_stop_signals(std::initializer_list<int> signals) {
  for (const int signal : signals) std::signal(signal, remember);
}

int caught_signal() { return last_signal; }

void announce(const Outcome& outcome, const std::filesystem::path& directory,
              const Context& context) {
  const CoresetTree& tree = outcome.tree;
  if (tree.nodes.empty()) return;
  const RunReport& report = outcome.report;
  std::string text = fmt::format(
      "chose {} of {} instances, radius {:.6g}, in {:.1f} s on {} x {} threads", tree.nodes.size(),
      tree.count, tree.radius(), report.seconds.back().second, report.ranks, report.threads);
  if (report.distortion) {
    text += fmt::format("\n  distances are between embeddings, whose mean distortion is {:.3f}",
                        *report.distortion);
  }
  const std::array<std::pair<std::string, std::string_view>, 5> files{
      {{tree.file, "the chosen instances"},
       {"coreset.csv", "their indices and weights"},
       {"assignments.csv", "each instance's centre and distance"},
       {"tree.wct", "the tree, for align and verify"},
       {"summary.json", "settings and timings"}}};
  std::size_t name_width = 0;
  for (const auto& [name, content] : files) name_width = std::max(name_width, name.size());
  for (const auto& [name, content] : files) {
    text += fmt::format("\n  {}{:{}}  {}", (directory / "").string(), name, name_width, content);
  }
  if (!report.stream_state.empty() && tree.settings.size) {
    text += fmt::format("\n  {}{:{}}  more of the instances, for --resume",
                        (directory / "").string(), jobs::stream_state_name, name_width);
  }
  if (is_directory(directory / tree.file)) {
    text += "\n  " + jobs::format_sidecar_report(jobs::load_sidecar_report(directory));
  }
  if (const std::string displaced = describe_displaced_files(directory); !displaced.empty()) {
    text += "\n  " + displaced;
  }
  context.progress.note(text);
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

}  // namespace wcoreset::cli
