#include <algorithm>
#include <numeric>
#include <utility>

#include "wcoreset/coreset/signatures.hpp"

namespace wcoreset {
namespace {

constexpr std::size_t cell_capacity = 128;
constexpr std::size_t most_scanned_means = 2048;

Signature mean_of(std::span<const Signature> signatures) {
  Signature mean{};
  for (const Signature& signature : signatures) {
    for (std::size_t k = 0; k < mean.size(); ++k) {
      mean[k] += signature[k] / static_cast<float>(signatures.size());
    }
  }
  return mean;
}

/// Each signature's place along the direction of greatest spread, by power iteration.
std::vector<double> along_main_axis(std::span<const Signature> signatures) {
  const Signature mean = mean_of(signatures);
  std::vector<double> places(signatures.size());
  places[0] = 1;
  for (int step = 0; step < 4; ++step) {
    std::array<double, std::tuple_size_v<Signature>> axis{};
    for (std::size_t i = 0; i < places.size(); ++i) {
      for (std::size_t k = 0; k < axis.size(); ++k)
        axis[k] += places[i] * (signatures[i][k] - mean[k]);
    }
    for (std::size_t i = 0; i < places.size(); ++i) {
      places[i] = 0;
      for (std::size_t k = 0; k < axis.size(); ++k)
        places[i] += axis[k] * (signatures[i][k] - mean[k]);
    }
  }
  return places;
}

}  // namespace

std::vector<Slot> SignatureIndex::cells_around(const Signature& query, std::size_t count) const {
  std::vector<float> distances;
  std::vector<Slot> numbers;
  if (of_means_.empty()) {
    means_.measure(query, 0, cells_.size(), distances);
  } else {
    of_means_[0].measure(query, 0, of_means_[0].size(), 512 + 8 * count, distances, numbers);
  }
  std::vector<Slot> nearest;
  nearest.reserve(2 * count);
  add_nearest(distances, count, nearest);
  for (Slot& place : nearest) place = numbers.empty() ? place : numbers[place];
  return nearest;
}

void SignatureIndex::set_mean(Slot number, const Signature& mean) {
  means_.set(number, mean);
  if (cells_.size() <= most_scanned_means) return;
  if (of_means_.empty()) of_means_.emplace_back();
  SignatureIndex& index = of_means_[0];
  while (index.size() <= number) index.add(means_[index.size()]);
  Cell& cell = index.cells_[index.cell_of_[number]];
  cell.table.set(std::ranges::lower_bound(cell.slots, number) - cell.slots.begin(), mean);
}

void SignatureIndex::add(const Signature& signature) {
  if (cells_.empty()) {
    cells_.emplace_back();
    means_.set(0, signature);
  }
  const Slot number = cells_around(signature, 1).front();
  Cell& cell = cells_[number];
  cell.table.set(cell.slots.size(), signature);
  cell.slots.push_back(size());
  cell_of_.push_back(number);
  if (cell.slots.size() == cell_capacity) split(number);
}

void SignatureIndex::split(std::size_t number) {
  const Cell full = std::exchange(cells_[number], {});
  std::vector<Signature> signatures(cell_capacity);
  for (std::size_t i = 0; i < cell_capacity; ++i) signatures[i] = full.table[i];
  const std::vector<double> places = along_main_axis(signatures);
  std::vector<std::size_t> order(cell_capacity);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(places[i], i); });

  cells_.emplace_back();
  for (const std::size_t side : {0, 1}) {
    const auto half = std::span(order).subspan(side * cell_capacity / 2, cell_capacity / 2);
    const std::size_t target = side == 0 ? number : cells_.size() - 1;
    std::ranges::sort(half);
    std::vector<Signature> kept;
    for (const std::size_t i : half) {
      cells_[target].table.set(kept.size(), signatures[i]);
      cells_[target].slots.push_back(full.slots[i]);
      cell_of_[full.slots[i]] = target;
      kept.push_back(signatures[i]);
    }
    set_mean(target, mean_of(kept));
  }
}

void SignatureIndex::measure(const Signature& query, Slot begin, Slot end, std::size_t count,
                             std::vector<float>& distances, std::vector<Slot>& slots) const {
  for (const Slot number : cells_around(query, 1 + count * cells_.size() / size())) {
    const Cell& cell = cells_[number];
    // Counting has no branches, and reads the slots in the order in which they are copied below.
    const auto below = [&](Slot bound) {
      return std::ranges::count_if(cell.slots, [=](Slot slot) { return slot < bound; });
    };
    const std::size_t first = below(begin), last = below(end);
    const std::size_t base = cell.table.measure(query, first, last, distances);
    slots.insert(slots.end(), cell.slots.data() + base, cell.slots.data() + last);
    slots.resize(distances.size());
  }
}

}  // namespace wcoreset
