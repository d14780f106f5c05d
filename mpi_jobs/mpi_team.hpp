#pragma once

#include "channel.hpp"
#include "wcoreset/coreset/team.hpp"

namespace wcoreset::mpi {

/// All ranks of an MPI job. At level h of its merge tree, each rank whose number is a multiple of
/// fan_in^h reduces its own proposal with those of the fan_in - 1 nodes of level h - 1 after it.
class MpiTeam final : public Team {
 public:
  explicit MpiTeam(std::size_t fan_in);

  [[nodiscard]] std::size_t rank() const override { return channel_.rank(); }
  [[nodiscard]] std::size_t size() const override { return channel_.size(); }
  [[nodiscard]] std::size_t fan_in() const override { return levels_.empty() ? 0 : fan_in_; }
  [[nodiscard]] std::size_t height() const override { return levels_.size(); }

  Proposal merge(Proposal mine, const Reduce& reduce) override;
  void agree(const std::function<void()>& step) override;
  void run_cancellable(const std::function<bool()>& is_requested,
                       const std::function<void()>& work) override;
  void sum(std::span<std::uint64_t> values) override;
  void max(std::span<double> values) override;
  void broadcast(std::string& text) override;
  std::vector<Record> gather(std::vector<Record> mine) override;
  std::vector<Assignment> gather(std::vector<Assignment> mine) override;
  std::vector<Record> scatter(std::vector<std::vector<Record>> shares) override;
  std::vector<LevelStatistics> level_statistics() override;

  [[nodiscard]] bool failed_together() const { return failed_together_; }

 private:
  /// This rank's node at one level, if it has one there.
  struct Level {
    std::vector<std::size_t> children;  ///< but for itself
    LevelStatistics statistics;
  };

  /// Inside `run_cancellable`, every collective starts with this vote. A rank that has thrown
  /// `Cancelled` votes from `run_cancellable`, which so matches the others' next collective.
  void vote_on_cancellation(bool is_cancelled);
  void begin_collective() { vote_on_cancellation(poll_cancellation()); }

  [[nodiscard]] std::vector<int> list_neighbors() const;
  void reduce_level(Level& level, std::optional<Proposal>& proposal, const Reduce& reduce);
  void send_down_tree(std::string& bytes);

  template <class Element>
  std::vector<Element> gather_lists(std::vector<Element> mine);

  Channel channel_;
  std::size_t fan_in_;
  std::size_t parent_ = 0;
  std::vector<Level> levels_;
  bool failed_together_ = false;
  bool is_voting_ = false;
};

}  // namespace wcoreset::mpi
