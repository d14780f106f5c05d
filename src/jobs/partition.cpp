#include "jobs/partition.hpp"

#include <algorithm>
#include <numeric>

#include "jobs/share.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/parallel.hpp"

namespace wcoreset::jobs {
namespace {

/// Turns records into items, a batch at a time on all threads.
class ItemMaker {
 public:
  ItemMaker(const Sources& sources, const Comparison& comparison, const Metric& metric)
      : sources_(sources), comparison_(comparison), metric_(metric) {}

  void add(std::size_t source, Record&& record) {
    items.push_back(std::make_shared<Item>(Item{.origin = {source, record.position}}));
    batch_.add(std::move(record));
    if (batch_.is_full()) flush();
  }

  void flush() {
    const auto waiting = std::span(items).last(batch_.records.size());
    std::vector<std::optional<double>> distortions(waiting.size());
    parallel_for(waiting.size(), [&](std::size_t k) {
      Item& item = *waiting[k];
      Instance instance = sources_[item.origin.source]->decode(batch_.records[k]);
      item.origin.hash = hash_of(batch_.records[k]);
      item.shape = shape_of(std::move(instance.points), comparison_, metric_);
      distortions[k] = instance.distortion;
    });
    for (const auto value : distortions) distortion.add(value);
    batch_ = {};
  }

  std::vector<ItemPtr> items;
  DistortionMean distortion;

 private:
  const Sources& sources_;
  const Comparison& comparison_;
  const Metric& metric_;
  Batch batch_;
};

}  // namespace

Partition read_partition(const Sources& sources, const Settings& settings, const Metric& metric,
                         const Context& context) {
  Team& team = context.team;
  const Share share(sources, settings.seed, team);
  std::vector<std::uint64_t> counts(share.blocks().size());
  ItemMaker maker(sources, settings.comparison, metric);
  team.agree([&] {
    std::vector<InputWatch> watches;
    for (const auto& source : sources) watches.emplace_back(source->path(), /*allow_growth=*/false);
    guard_reads(watches, [&] {
      share.scan(context.progress, [&](const Block& block, Record&& record) {
        ++counts[block.number];
        maker.add(block.source, std::move(record));
      });
      maker.flush();
    });
  });
  team.sum(counts);

  Partition partition{.items = std::move(maker.items), .distortion = maker.distortion.over(team)};
  auto item = partition.items.begin();
  for (const Block& block : share.blocks()) {
    const std::uint64_t count = counts[block.number];
    partition.first_indices.resize(block.source + 1, partition.count);
    for (std::uint64_t number = 0; block.is_mine && number < count; ++number, ++item) {
      (*item)->index = partition.count + number;
      partition.checksum += checksum_term((*item)->index, (*item)->origin.hash);
    }
    partition.count += count;
  }
  partition.checksum = team.sum_of(partition.checksum);
  team.agree([&] { require_instances(sources, partition.count); });
  return partition;
}

std::vector<Record> fetch_records(const Sources& sources, const Partition& partition,
                                  std::span<const ItemPtr> items) {
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t k) { return items[k]->index; });
  std::vector<Record> records(items.size());
  for (const std::size_t k : order) {
    const Origin& origin = items[k]->origin;
    Source& source = *sources[origin.source];
    try {
      source.scan(origin.position, origin.position + 1,
                  [&](Record&& found) { records[k] = std::move(found); });
    } catch (const InputError&) {  // the first pass has read this record
      throw_input_changed(source.path());
    }
    if (hash_of(records[k]) != origin.hash) {
      throw_input_changed(records[k].path.empty() ? source.path().string() : records[k].path);
    }
    if (records[k].name.empty()) {
      records[k].name =
          default_name(source.path(), items[k]->index - partition.first_indices[origin.source]);
    }
  }
  return records;
}

}  // namespace wcoreset::jobs
