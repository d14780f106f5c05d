#include <fmt/core.h>

#include <algorithm>

#include "jobs/batches.hpp"
#include "jobs/distance_checker.hpp"
#include "jobs/items.hpp"
#include "jobs/result_writer.hpp"
#include "jobs/sidecars.hpp"
#include "jobs/stored_input.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/parallel.hpp"
#include "wcoreset/io/results/tables.hpp"
#include "wcoreset/io/results/text_file.hpp"
#include "wcoreset/metric/rounding.hpp"

namespace wcoreset {
namespace jobs {
namespace {

std::vector<std::uint64_t> list_center_indices(const CoresetTree& tree) {
  std::vector<std::uint64_t> indices(tree.nodes.size());
  std::ranges::transform(tree.nodes, indices.begin(), &TreeNode::index);
  return indices;
}

void check_goal(const CoresetTree& tree) {
  const Settings& settings = tree.settings;
  if (const std::uint64_t size = settings.size.value_or(tree.count); tree.nodes.size() > size) {
    throw InputError(
        fmt::format("center count {} exceeds the requested size {}", tree.nodes.size(), size));
  }
  const double radius = settings.radius.value_or(infinity);
  for (const TreeNode& node : tree.nodes) {
    // The radius 0 allows for duplicates that differ by rounding.
    if (node.radius <=
        (radius > 0 ? radius : get_max_duplicate_distance(node.points.spread(), node.error)))
      continue;
    throw InputError(fmt::format("radius {} exceeds the requested radius {}", node.radius, radius));
  }
}

/// Every rank reads all records and rows, but decodes and solves only its share.
class Verifier {
 public:
  Verifier(const std::filesystem::path& result, const CoresetTree& tree, const Sources& sources,
           const Context& context)
      : result_(result),
        sources_(sources),
        context_(context),
        tree_(tree),
        checker_(result, tree, sources),
        stored_(read_coreset(open_coreset(result, tree), tree)),
        rows_(result),
        balls_(list_center_indices(tree)) {
    for (Slot slot = 0; slot < tree.nodes.size(); ++slot) slots_[tree.nodes[slot].index] = slot;
  }

  void run() {
    check_summary(tree_, result_ / "summary.json");
    if (read_file(result_ / "coreset.csv") != coreset_table(tree_)) {
      throw InputError("coreset.csv does not list the tree's centres and weights");
    }
    check_goal(tree_);
    verify_sidecars(result_, tree_);
    check_input();
    BatchReader reader(sources_);
    while (const auto batch = reader.next()) {
      check_batch(*batch);
      if (checker_.is_full()) checker_.check_deferred_rows();
      context_.progress.update("verifying", reader.done(), "");
    }
    if (rows_.next()) throw InputError(rows_.locate(tree_.count) + ": there are too many rows");
    checker_.check_deferred_rows();
    for (Slot slot = 0; slot < tree_.nodes.size(); ++slot) {
      const TreeNode& node = tree_.nodes[slot];
      if (balls_.weights[slot] == node.weight && balls_.radii[slot] == node.radius) continue;
      throw InputError(fmt::format(
          "centre {} has {} instances within {} in assignments.csv, but {} within {} in the tree",
          node.index, balls_.weights[slot], balls_.radii[slot], node.weight, node.radius));
    }
  }

 private:
  /// A quick pass of its own, so that a wrong input is called that and not a wrong distance.
  void check_input() const {
    std::uint64_t checksum = 0;
    BatchReader reader(sources_);
    while (const auto batch = reader.next()) {
      for (std::size_t k = 0; k < batch->records.size(); ++k) {
        checksum += checksum_term(batch->first_index + k, hash_of(batch->records[k]));
      }
    }
    check_same_input(tree_, reader.count(), checksum);
  }

  void check_batch(const Batch& batch) {
    std::vector<Assignment> rows;
    rows.reserve(batch.records.size());
    for (const Record& record : batch.records)
      rows.push_back(read_row(batch.first_index + rows.size(), record));
    balls_.add(rows);
    parallel_for(rows.size(), [&](std::size_t k) {
      if (rows[k].index % context_.team.size() != context_.team.rank()) return;
      checker_.check_row(rows[k], sources_[batch.source]->decode(batch.records[k]).points);
    });
  }

  Assignment read_row(std::uint64_t index, const Record& record) {
    const auto fault = [&](std::string_view what) {
      return InputError(fmt::format("{}: {}", rows_.locate(index), what));
    };
    const std::optional<Assignment> row = rows_.next();
    if (!row) throw fault("the row is missing");
    if (!slots_.contains(row->centre)) throw fault("that is no centre of the coreset");
    if (const auto own = slots_.find(index); own != slots_.end()) {
      if (*row != Assignment{index, index, 0}) throw fault("a centre must be its own centre");
      if (stored_[own->second].bytes != record.bytes) {
        throw InputError(
            fmt::format("{} does not hold instance {} as the input does", tree_.file, index));
      }
    }
    return *row;
  }

  std::filesystem::path result_;
  const Sources& sources_;
  const Context& context_;
  const CoresetTree& tree_;
  DistanceChecker checker_;
  std::vector<Record> stored_;
  AssignmentReader rows_;
  Balls balls_;
  std::unordered_map<std::uint64_t, Slot> slots_;
};

}  // namespace
}  // namespace jobs

CoresetTree verify(const std::filesystem::path& result, const Paths& inputs,
                   const std::string& format, const Context& context) {
  CoresetTree tree;
  context.team.agree([&] {
    if (!exists(result / "tree.wct"))
      throw InputError(result.string() + ": there is no result there");
    const auto as_failure = [](const auto& check) {
      try {
        check();
      } catch (const InputError& fault) {
        throw VerificationFailure(std::string("verification failed: ") + fault.what());
      }
    };
    as_failure([&] { tree = load_tree(result); });
    ReadOptions options = jobs::get_stored_read_options(tree, result);
    if (!format.empty()) options.format = format;
    const jobs::Sources sources = open_sources(inputs, options);
    as_failure([&] { jobs::Verifier(result, tree, sources, context).run(); });
  });
  return tree;
}

}  // namespace wcoreset
