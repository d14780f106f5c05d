#include "wcoreset/io/results/ledger.hpp"

#include <algorithm>
#include <ranges>
#include <system_error>
#include <unordered_map>

namespace wcoreset {
namespace {

constexpr std::uint64_t rows_per_piece = 1U << 14U;
constexpr std::size_t max_pending_merges = 1U << 16U;

std::streamoff bytes_of(std::uint64_t rows) {
  return static_cast<std::streamoff>(rows * sizeof(Assignment));
}

}  // namespace

Ledger::Ledger(const std::filesystem::path& folder)
    : folder_(folder),
      file_(folder / "ledger", std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary) {
  check();
  std::filesystem::remove(folder / "ledger");
}

void Ledger::check() const {
  if (!file_)
    throw std::system_error(errno, std::generic_category(), "cannot write in " + folder_.string());
}

void Ledger::write(std::vector<Assignment> rows) {
  std::ranges::sort(rows, {}, &Assignment::index);
  for (std::size_t begin = 0, end = 0; begin < rows.size(); begin = end) {
    while (end < rows.size() && rows[end].index == rows[begin].index + (end - begin)) ++end;
    file_.seekp(bytes_of(rows[begin].index));
    file_.write(reinterpret_cast<const char*>(&rows[begin]), bytes_of(end - begin));
    rows_ = std::max(rows_, rows[end - 1].index + 1);
  }
  file_.flush();
  check();
}

void Ledger::read(const Verdicts& snapshot, const Visit& visit) {
  write(snapshot.assigned);
  // Newest first, so that each merge can be composed with those that came after it.
  std::unordered_map<std::uint64_t, Assignment> merges;
  const auto follow_merges = [&](Assignment& row) {
    const auto merge = merges.find(row.centre);
    if (merge == merges.end()) return;
    row.centre = merge->second.centre;
    row.distance += merge->second.distance;
  };
  for (const Assignment& merge : snapshot.merged) merges[merge.index] = merge;
  for (Assignment merge : std::views::reverse(pending_merges_)) {
    follow_merges(merge);
    merges[merge.index] = merge;
  }
  std::vector<Assignment> rows;
  for (std::uint64_t first = 0; first < rows_; first += rows_per_piece) {
    rows.resize(std::min(rows_per_piece, rows_ - first));
    file_.seekg(bytes_of(first));
    file_.read(reinterpret_cast<char*>(rows.data()), bytes_of(rows.size()));
    check();
    for (std::size_t k = 0; k < rows.size(); ++k) {
      rows[k].index = first + k;  // rows that are not yet written read as zeros
      follow_merges(rows[k]);
    }
    visit(rows);
  }
}

void Ledger::record(Verdicts verdicts) {
  write(std::move(verdicts.assigned));
  std::ranges::copy(verdicts.merged, std::back_inserter(pending_merges_));
  if (pending_merges_.size() < max_pending_merges) return;
  read({}, [&](std::span<const Assignment> rows) { write({rows.begin(), rows.end()}); });
  pending_merges_.clear();
}

}  // namespace wcoreset
