#include "jobs/stream_resume.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "jobs/added_inputs.hpp"
#include "jobs/batches.hpp"
#include "jobs/items.hpp"
#include "jobs/stored_input.hpp"
#include "jobs/stream_state.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/parallel.hpp"
#include "wcoreset/io/results/output.hpp"
#include "wcoreset/io/results/tables.hpp"

namespace wcoreset::jobs {
namespace {

using IndexSet = std::unordered_set<std::uint64_t>;

/// The centers of the smallest clusters, which together hold at most `capacity` instances.
IndexSet select_smallest_clusters(const CoresetTree& tree, std::uint64_t capacity) {
  std::vector<Slot> slots(tree.nodes.size());
  std::iota(slots.begin(), slots.end(), 0);
  std::ranges::sort(slots, {}, [&](Slot slot) { return std::pair(tree.nodes[slot].weight, slot); });
  IndexSet centers;
  for (const Slot slot : slots) {
    if (tree.nodes[slot].weight > capacity) break;
    capacity -= tree.nodes[slot].weight;
    centers.insert(tree.nodes[slot].index);
  }
  return centers;
}

struct OriginalInput {
  std::vector<AddedInput> inputs;
  std::vector<Record> members;  ///< the position of each is its input index
};

/// Reads the files that `result` was built from, and keeps this rank's share of the non-center
/// members of the clusters of `centers`. @return nothing if the files are missing or have changed.
std::optional<OriginalInput> read_original_input(const std::filesystem::path& result,
                                                 const CoresetTree& tree, const Paths& paths,
                                                 const IndexSet& centers, const Team& team) try {
  const auto is_rereadable = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return is_regular_file(path, ignored) || is_directory(path, ignored);
  };
  if (paths.empty() || !std::ranges::all_of(paths, is_rereadable)) return std::nullopt;
  const Sources sources = open_sources(paths, get_stored_read_options(tree, result));
  OriginalInput original{.inputs = std::vector<AddedInput>(sources.size())};
  AssignmentReader assignments(result);
  std::uint64_t checksum = 0;
  for (BatchReader reader(sources); auto batch = reader.next();) {
    AddedInput& input = original.inputs[batch->source];
    input.name = sources[batch->source]->path();
    for (Record& record : batch->records) {
      const std::optional<Assignment> row = assignments.next();
      if (!row) return std::nullopt;
      if (record.name.empty()) record.name = default_name(input.name, input.count);
      const std::uint64_t hash = hash_of(record);
      add_record_hash(input, hash);
      checksum += checksum_term(row->index, hash);
      if (row->index != row->centre && row->index % team.size() == team.rank() &&
          centers.contains(row->centre)) {
        original.members.emplace_back(std::move(record)).position = row->index;
      }
    }
  }
  return checksum == tree.checksum ? std::optional(std::move(original)) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

/// The position of each record must be its input index.
std::vector<ItemPtr> decode_items(std::vector<Record> records, const Format& format,
                                  const Comparison& comparison, const Metric& metric) {
  StreamItems decoded = make_stream_items(
      std::move(records), [&](const Record& record) { return format.decode(record); }, comparison,
      metric);
  if (!decoded.error.empty())
    throw InputError("cannot resume from the saved instances: " + decoded.error);
  for (const ItemPtr& item : decoded.items) item->index = item->record->position;
  return std::move(decoded.items);
}

}  // namespace

Settings get_resumed_settings(const CoresetTree& saved, const StreamRequest& request) {
  const Settings& given = request.settings;
  Settings settings = saved.settings;
  settings.method = Settings{}.method;
  settings.comparison.read.format = given.comparison.read.format;
  settings.comparison.read.labels = given.comparison.read.labels;
  if (given.size || given.radius) {
    settings.size = given.size;
    settings.radius = given.radius;
  }
  const NamedValues saved_values = named_values(settings), given_values = named_values(given);
  for (std::size_t k = 0; k < saved_values.size(); ++k) {
    const auto& [option, value] = given_values[k];
    if (value == saved_values[k].second || !request.given_options.contains(option)) continue;
    throw InputError(fmt::format("--resume keeps the saved settings: {} is {}, not {}", option,
                                 saved_values[k].second, value));
  }
  // At the radius 0, the saved radius is the rounding error of duplicates.
  if (settings.radius && *settings.radius < saved.radius() &&
      settings.radius != saved.settings.radius) {
    throw InputError(fmt::format("--radius {} cannot hold: the saved coreset has the radius {}",
                                 *settings.radius, saved.radius()));
  }
  return settings;
}

ResumePoint find_resume_point(const std::filesystem::path& result, const CoresetTree& saved,
                              const Settings& settings) {
  std::optional<CoresetTree> state =
      settings.size ? load_stream_state(result, saved) : std::nullopt;
  return state ? ResumePoint{std::move(*state), stream_state_name} : ResumePoint{saved, {}};
}

RestoredStream restore_streamer(const std::filesystem::path& result, const ResumePoint& point,
                                const Settings& settings, const Metric& metric, const Team& team,
                                Streamer& streamer) {
  const CoresetTree& tree = point.tree;
  const InputHistory history = load_input_history(result / "summary.json");
  if (get_stored_read_options(tree, kept_folder(result) / point.subdirectory).legacy_npz_members) {
    throw InputError(result.string() +
                     ": this result was built from .npz members that are now read differently, "
                     "such as demands that were ignored; build it again");
  }
  RestoredStream restored{open_coreset(kept_folder(result) / point.subdirectory, tree),
                          history.added};
  const Format& format = restored.sources.front()->format();
  std::vector<Record> records = read_coreset(restored.sources, tree);

  // Centers alone leave no room for unlike data. Without a state, the pool is refilled with the
  // smallest clusters of the original input, unless their labels could not be copied with them.
  IndexSet pooled_clusters;
  std::vector<Record> pool_records;
  if (restored.inputs.empty()) {
    const bool can_refill = settings.size && format.retain_sidecars(records).copied_count == 0;
    IndexSet smallest = select_smallest_clusters(tree, can_refill ? streamer.pool_capacity() : 0);
    restored.inputs = {
        {.name = "its earlier input", .count = tree.count, .checksum = tree.checksum}};
    if (auto original = read_original_input(result, tree, history.paths, smallest, team)) {
      restored.inputs = std::move(original->inputs);
      pool_records = std::move(original->members);
      pooled_clusters = std::move(smallest);
    }
  }

  std::vector<Record> anchor_records;
  std::vector<double> anchor_radii;
  for (Slot slot = 0; slot < tree.nodes.size(); ++slot) {
    const TreeNode& node = tree.nodes[slot];
    records[slot].position = node.index;
    if (!settings.size || (node.weight > 1 && !pooled_clusters.contains(node.index))) {
      anchor_records.push_back(std::move(records[slot]));
      anchor_radii.push_back(node.radius);
    } else if (slot % team.size() == team.rank()) {
      pool_records.push_back(std::move(records[slot]));
    }
  }
  std::vector<Member> anchors =
      members_of(decode_items(std::move(anchor_records), format, settings.comparison, metric));
  for (std::size_t k = 0; k < anchors.size(); ++k) anchors[k].slack = anchor_radii[k];
  streamer.restore(anchors,
                   decode_items(std::move(pool_records), format, settings.comparison, metric));
  return restored;
}

}  // namespace wcoreset::jobs
