#include "mpi_team.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <ranges>

#include "cancellation_relay.hpp"
#include "messages.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/out_of_memory.hpp"
#include "wcoreset/core/stopwatch.hpp"

namespace wcoreset::mpi {

MpiTeam::MpiTeam(std::size_t fan_in) : fan_in_(fan_in) {
  const std::size_t me = channel_.rank(), ranks = channel_.size();
  for (std::size_t stride = 1; stride < ranks; stride *= fan_in) {
    Level& level = levels_.emplace_back();
    const std::size_t head = me - me % (stride * fan_in);
    if (head != me && me % stride == 0) parent_ = head;
    for (std::size_t k = 1; head == me && k < fan_in && me + k * stride < ranks; ++k) {
      level.children.push_back(me + k * stride);
    }
  }
}

/// An empty message stands for a subtree in which `reduce` was cancelled.
Proposal MpiTeam::merge(Proposal mine, const Reduce& reduce) {
  if (size() == 1) return mine;
  begin_collective();
  std::optional<Proposal> proposal = std::move(mine);
  for (Level& level : levels_) {
    if (!level.children.empty()) reduce_level(level, proposal, reduce);
  }
  std::string bytes = proposal ? pack(*proposal) : "";
  if (!leads()) channel_.send(parent_, bytes);
  send_down_tree(bytes);
  if (!proposal || bytes.empty()) throw Cancelled();
  for (auto& [children, statistics] : levels_) statistics.bytes += children.size() * bytes.size();
  return leads() ? std::move(*proposal) : unpack<Proposal>(bytes);
}

void MpiTeam::reduce_level(Level& level, std::optional<Proposal>& proposal, const Reduce& reduce) {
  auto& [children, statistics] = level;
  std::vector<Proposal> parts;
  if (proposal) parts.push_back(std::move(*proposal));
  proposal.reset();
  for (const std::size_t child : children) {
    const std::string bytes = channel_.receive(child);
    statistics.bytes += bytes.size();
    if (!bytes.empty()) parts.push_back(unpack<Proposal>(bytes));
  }
  if (parts.size() <= children.size()) return;
  for (const Proposal& part : parts) statistics.size_in += part.candidates.size();
  const Stopwatch stopwatch;
  try {
    proposal = reduce(std::move(parts));
  } catch (const Cancelled&) {
    return;
  }
  statistics.seconds += stopwatch.seconds();
  statistics.size_out += proposal->candidates.size();
}

void MpiTeam::send_down_tree(std::string& bytes) {
  if (!leads()) bytes = channel_.receive(parent_);
  for (const Level& level : std::views::reverse(levels_)) {
    for (const std::size_t child : level.children) channel_.send(child, bytes);
  }
}

void MpiTeam::broadcast(std::string& text) {
  begin_collective();
  send_down_tree(text);
}

void MpiTeam::sum(std::span<std::uint64_t> values) {
  begin_collective();
  channel_.sum(values);
}

void MpiTeam::max(std::span<double> values) {
  begin_collective();
  channel_.max(values);
}

void MpiTeam::run_cancellable(const std::function<bool()>& is_requested,
                              const std::function<void()>& work) {
  assert(!is_voting_);
  CancellationRelay relay(list_neighbors());
  is_voting_ = true;
  failed_together_ = false;
  try {
    Team::run_cancellable([&] { return relay.exchange_requests(is_requested()); },
                          [&] {
                            try {
                              work();
                            } catch (const Cancelled&) {
                              vote_on_cancellation(true);
                              throw;
                            }
                            vote_on_cancellation(false);
                          });
  } catch (...) {
    is_voting_ = false;
    if (failed_together_) relay.close();  // otherwise the caller must abort the job
    throw;
  }
  is_voting_ = false;
  relay.close();
}

void MpiTeam::vote_on_cancellation(bool is_cancelled) {
  if (!is_voting_) return;
  std::uint64_t cancelled_count = is_cancelled ? 1 : 0;
  channel_.sum({&cancelled_count, 1});
  if (cancelled_count == 0) return;
  is_voting_ = false;
  failed_together_ = true;
  throw Cancelled();
}

std::vector<int> MpiTeam::list_neighbors() const {
  std::vector<int> neighbors;
  if (!leads()) neighbors.push_back(static_cast<int>(parent_));
  for (const Level& level : levels_) {
    for (const std::size_t child : level.children) neighbors.push_back(static_cast<int>(child));
  }
  return neighbors;
}

/// The error of the lowest rank that failed goes to all, with a first letter for its kind.
void MpiTeam::agree(const std::function<void()>& step) {
  std::string error;
  try {
    step();
  } catch (const Cancelled&) {
    throw;
  } catch (const InputError& wrong_input) {
    error = std::string("I") + wrong_input.what();
  } catch (const std::exception& failure) {
    error = std::string("F") + get_error_message(failure);
  }
  const auto first =
      static_cast<std::size_t>(-max_of(-static_cast<double>(error.empty() ? size() : rank())));
  if (first == size()) return;
  if (first != 0 && rank() == first) channel_.send(0, error);
  if (first != 0 && leads()) error = channel_.receive(first);
  send_down_tree(error);
  failed_together_ = true;
  if (error.front() == 'I') throw InputError(error.substr(1));
  throw std::runtime_error(error.substr(1));
}

template <class Element>
std::vector<Element> MpiTeam::gather_lists(std::vector<Element> mine) {
  begin_collective();
  for (const Level& level : levels_) {
    for (const std::size_t child : level.children) {
      auto theirs = unpack<std::vector<Element>>(channel_.receive(child));
      std::ranges::move(theirs, std::back_inserter(mine));
    }
  }
  if (leads()) return mine;
  channel_.send(parent_, pack(mine));
  return {};
}

std::vector<Record> MpiTeam::gather(std::vector<Record> mine) {
  return gather_lists(std::move(mine));
}

std::vector<Assignment> MpiTeam::gather(std::vector<Assignment> mine) {
  return gather_lists(std::move(mine));
}

std::vector<Record> MpiTeam::scatter(std::vector<std::vector<Record>> shares) {
  begin_collective();
  if (!leads()) return unpack<std::vector<Record>>(channel_.receive(0));
  for (std::size_t other = 1; other < size(); ++other) {
    channel_.send(other, pack(std::exchange(shares[other], {})));
  }
  return std::move(shares.front());
}

std::vector<LevelStatistics> MpiTeam::level_statistics() {
  std::vector<LevelStatistics> totals;
  totals.reserve(levels_.size());
  for (const Level& level : levels_) {
    const auto& [size_in, size_out, bytes, seconds] = level.statistics;
    totals.push_back({sum_of(size_in), sum_of(size_out), sum_of(bytes), max_of(seconds)});
  }
  return totals;
}

}  // namespace wcoreset::mpi
