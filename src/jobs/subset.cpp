#include <fmt/core.h>

#include <algorithm>

#include "io/text.hpp"
#include "jobs/bare_labels.hpp"
#include "jobs/batches.hpp"
#include "jobs/instance_identity.hpp"
#include "jobs/sidecars.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/parallel.hpp"
#include "wcoreset/io/results/output.hpp"
#include "wcoreset/jobs/tools.hpp"

namespace wcoreset {
namespace {

struct SelectedRecord {
  const Source* source;
  Record record;
};

enum class RecordKind : std::uint8_t { instance, label };

bool is_bare_lines(const Format& format) {
  return format.layout().starts_with("tsp-lines without tours");
}

/// Whether nothing in the format says what its numbers are, so that a tour can pass for points.
bool has_bare_numbers(const Format& format) {
  return format.name().starts_with("npy") || format.name() == "pickle" || is_bare_lines(format);
}

bool is_graph_format(const Format& format) {
  return format.name() == "mis-lines" || format.layout() == "graph files";
}

std::optional<PointSet> try_decode(const Format& format, const Record& record) {
  try {
    return format.decode(record).points;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Compares the selected records of a parallel input with the instances of the coreset.
class RecordChecker {
 public:
  explicit RecordChecker(const Source& coreset) : coreset_(coreset) {}

  /// @throws InputError, with its location, if `selected` is not `stored` or a label of it.
  [[nodiscard]] RecordKind check_record(const SelectedRecord& selected,
                                        const Record& stored) const {
    const auto& [source, record] = selected;
    const Format& format = source->format();
    if (record.bytes == stored.bytes) return RecordKind::instance;
    const PointSet expected = coreset_.decode(stored).points;
    const std::optional<PointSet> points =
        has_bare_numbers(format) ? try_decode(format, record) : source->decode(record).points;
    if (points && is_copy(expected, *points, format)) return RecordKind::instance;
    // A line of edges without weights is read as points, unless --format names it.
    if (is_bare_lines(format) && is_graph_format(coreset_.format())) {
      const auto graph = try_decode(coreset_.format(), record);
      if (graph && is_copy(expected, *graph, format)) return RecordKind::instance;
    }
    const jobs::BareLabelFit fit = assess_as_label(expected, points, selected);
    if (fit == jobs::BareLabelFit::plausible) return RecordKind::label;
    throw InputError(fmt::format(
        "{}: {}; is the order the same?", source->locate(record),
        fit == jobs::BareLabelFit::not_a_label
            ? "this is not the instance that was selected"
            : fmt::format("this label does not fit the {} nodes of the selected instance",
                          expected.size())));
  }

 private:
  [[nodiscard]] bool is_copy(const PointSet& expected, const PointSet& points,
                             const Format& format) const {
    const bool allow_rounding = !is_graph_format(coreset_.format());
    // Bare coordinates say nothing about demands, so they do not contradict any.
    if ((has_bare_numbers(format) && points.masses().empty()) ||
        (has_bare_numbers(coreset_.format()) && expected.masses().empty())) {
      return jobs::is_same_instance(jobs::remove_masses(expected), jobs::remove_masses(points),
                                    allow_rounding);
    }
    return jobs::is_same_instance(expected, points, allow_rounding);
  }

  static jobs::BareLabelFit assess_as_label(const PointSet& expected,
                                            const std::optional<PointSet>& points,
                                            const SelectedRecord& selected) {
    const Format& format = selected.source->format();
    if (!has_bare_numbers(format) || (points && !points->masses().empty())) {
      return jobs::BareLabelFit::not_a_label;
    }
    if (points) {
      // Rows of another width hold a value for each node or each pair of nodes.
      const std::size_t width = points->dimension();
      if (points->size() == expected.size() && width != expected.dimension() &&
          (width == 1 || (width == expected.size() && width > 3))) {
        return jobs::BareLabelFit::plausible;
      }
      return jobs::assess_bare_label(points->coordinates(), expected.size());
    }
    if (!is_bare_lines(format)) return jobs::BareLabelFit::plausible;  // such as (cost, tour)
    std::vector<double> values;
    for (io::Tokens tokens(selected.record.bytes); !tokens.at_end();) {
      if (const auto value = io::as_number(tokens.word())) values.push_back(*value);
    }
    return jobs::assess_bare_label(values, expected.size());
  }

  const Source& coreset_;
};

/// Returns the records at the indices of the tree's nodes, in input order.
std::vector<SelectedRecord> read_selected_records(const Sources& sources, const CoresetTree& tree,
                                                  Progress& progress) {
  const std::vector<Slot> slots = tree.input_order();
  std::vector<SelectedRecord> selected;
  jobs::BatchReader reader(sources);
  for (auto slot = slots.begin(); auto batch = reader.next();) {
    for (; slot != slots.end() && tree.nodes[*slot].index < reader.count(); ++slot) {
      selected.push_back({sources[batch->source].get(),
                          std::move(batch->records[tree.nodes[*slot].index - batch->first_index])});
    }
    progress.update("copying", reader.done(), "");
  }
  if (reader.count() != tree.count) {
    throw InputError(fmt::format("the input has {} instances, but the selection was made from {}",
                                 reader.count(), tree.count));
  }
  return selected;
}

/// @return whether the records are bare labels.
bool check_selected_records(std::span<const SelectedRecord> selected, const CoresetTree& tree,
                            const std::filesystem::path& result) {
  const Sources coreset = jobs::open_coreset(result, tree);
  const std::vector<Record> stored = jobs::read_coreset(coreset, tree);
  const std::vector<Slot> slots = tree.input_order();
  const RecordChecker checker(*coreset.front());
  std::vector<RecordKind> kinds(selected.size());
  parallel_for(selected.size(), [&](std::size_t k) {
    kinds[k] = checker.check_record(selected[k], stored[slots[k]]);
  });
  const auto label = std::ranges::find(kinds, RecordKind::label);
  if (label != kinds.end() && std::ranges::count(kinds, RecordKind::instance) > 0) {
    const auto& [source, record] = selected[label - kinds.begin()];
    throw InputError(source->locate(record) +
                     ": this is not the instance that was selected, although other records are");
  }
  return label != kinds.end();
}

}  // namespace

std::size_t subset(const SubsetRequest& request, Progress& progress) {
  const CoresetTree tree = load_tree(request.result);
  const auto sources =
      open_sources(request.inputs, tree.read_options(request.format, request.labels));
  const Format& format = sources.front()->format();
  bool has_bare_labels = false;
  std::optional<SidecarReport> sidecar_report;
  const auto write_records = [&](const std::filesystem::path& path) {
    const std::vector<SelectedRecord> selected = read_selected_records(sources, tree, progress);
    has_bare_labels = check_selected_records(selected, tree, request.result);
    const auto writer = format.writer(path);
    for (const SelectedRecord& entry : selected) writer->write(entry.record);
    writer->finish();
    sidecar_report = writer->get_sidecar_report();
  };
  write_whole(request.output, request.force, request.inputs, write_records, format.extension());
  if (has_bare_labels) {
    progress.note(
        fmt::format("{} records are taken for labels; only their node counts, and not "
                    "their order, can be checked",
                    tree.nodes.size()));
  }
  if (sidecar_report) progress.note(jobs::format_sidecar_report(*sidecar_report));
  return tree.nodes.size();
}

}  // namespace wcoreset
