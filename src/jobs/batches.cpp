#include "jobs/batches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "jobs/stored_input.hpp"
#include "wcoreset/core/errors.hpp"

namespace wcoreset::jobs {

void require_instances(const Sources& sources, std::uint64_t count) {
  if (count == 0)
    throw InputError(sources.front()->path().string() + ": there is no instance in it");
}

std::optional<Batch> BatchReader::next() {
  for (; source_ < sources_.size(); ++source_, position_ = 0, stride_ = 1) {
    Source& source = *sources_[source_];
    if (watches_.size() == source_) watches_.emplace_back(source.path(), /*allow_growth=*/true);
    Batch batch{source_, count_};
    while (position_ < source.extent() && !batch.is_full()) {
      // A position may be a byte or a whole file, so the stride adapts to what it yields.
      const std::size_t records = batch.records.size(), bytes = batch.bytes;
      const std::uint64_t end = std::min(source.extent(), position_ + stride_);
      guard_reads(std::span(watches_).last(1), [&] {
        source.scan(position_, end, [&](Record&& record) { batch.add(std::move(record)); });
      });
      position_ = end;
      if (batch.records.size() - records < 128 && batch.bytes - bytes < (2U << 20U)) {
        stride_ = std::min<std::uint64_t>(2 * stride_, 4U << 20U);
      }
    }
    count_ += batch.records.size();
    if (!batch.records.empty()) return batch;
  }
  require_instances(sources_, count_);
  return std::nullopt;
}

double BatchReader::done() const {
  if (source_ == sources_.size()) return 1;
  const double within =
      static_cast<double>(position_) / static_cast<double>(sources_[source_]->extent());
  return (static_cast<double>(source_) + within) / static_cast<double>(sources_.size());
}

Sources open_coreset(const std::filesystem::path& directory, const CoresetTree& tree) {
  const std::filesystem::path path = directory / tree.file;
  const ReadOptions options = get_stored_read_options(tree, directory);
  if (!is_directory(path)) return open_sources({path}, options);
  Paths files;
  for (const TreeNode& node : tree.nodes) files.push_back(path / node.name);
  return open_sources(files, options);
}

std::vector<Record> read_coreset(const Sources& coreset, const CoresetTree& tree) {
  std::vector<Record> stored;
  for (BatchReader reader(coreset); auto batch = reader.next();) {
    std::ranges::move(batch->records, std::back_inserter(stored));
  }
  if (stored.size() != tree.nodes.size()) {
    throw InputError(fmt::format("{} holds {} instances, but the tree has {} centres", tree.file,
                                 stored.size(), tree.nodes.size()));
  }
  // A file keeps the input's order. A folder has none, and there the names tell.
  const bool is_folder = coreset.front()->format().extension().empty();
  std::unordered_map<std::string, Slot> slots_by_name;
  for (Slot slot = 0; slot < stored.size() && is_folder; ++slot)
    slots_by_name[tree.nodes[slot].name] = slot;
  const std::vector<Slot> slots = tree.input_order();
  std::vector<Record> records(stored.size());
  for (std::size_t k = 0; k < stored.size(); ++k) {
    if (is_folder && !slots_by_name.contains(stored[k].name)) {
      throw InputError(fmt::format("{} holds {}, which is no centre", tree.file, stored[k].name));
    }
    const Slot slot = is_folder ? slots_by_name[stored[k].name] : slots[k];
    records[slot] = std::move(stored[k]);
    records[slot].name = tree.nodes[slot].name;
  }
  return records;
}

}  // namespace wcoreset::jobs
