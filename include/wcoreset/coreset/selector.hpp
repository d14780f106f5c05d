#pragma once

#include <limits>
#include <optional>

#include "wcoreset/coreset/reducer.hpp"
#include "wcoreset/coreset/stand_ins.hpp"
#include "wcoreset/coreset/team.hpp"

namespace wcoreset {

/// Exactly `size` centres unless there are fewer distinct instances, or else all within `radius`.
struct Goal {
  std::optional<std::size_t> size;
  double radius = 0;
};

/// Counted work; the paths are the longest chains of it that no number of ranks could overlap.
struct Tally {
  Work work;  ///< of this rank
  double reduce_path = 0;
  double merge_path = 0;
  std::uint64_t rounds = 0;

  Tally& operator+=(const Tally& other) {
    work += other.work;
    reduce_path += other.reduce_path;
    merge_path += other.merge_path;
    rounds += other.rounds;
    return *this;
  }
};

/// All that one rank needs, beside the centres and its members' items, to go on as if it had
/// never stopped.
struct SelectorState {
  std::uint32_t stage = 0;
  bool admitting = true;
  Tally tally;
  std::vector<Standing> standings;  ///< of the admitted members
};

/// The paper's Algorithm 2, in rounds. Each rank reduces its own members to a few candidates, the
/// merge tree reduces those, and the root's choice goes back to all. Instances are only ever linked
/// to accepted centres, so the radius is certified directly and not as a sum over the levels.
///
/// It starts on a random sample with a matching share of the centres and widens that in stages, so
/// most instances meet many centres on their first look and are solved only once.
class Selector {
 public:
  /// `centres` may start with some, which then count towards the size. Every rank must call this.
  Selector(const Metric& metric, Team& team, Centres& centres, std::vector<Member> members,
           Goal goal, std::uint64_t seed, SelectorState state = {});

  /// Does a bounded piece of the work on every rank. @return whether there is more.
  bool step();
  void run() {
    while (step()) {
    }
  }

  [[nodiscard]] SelectorState state() const;
  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] const std::vector<Member>& members() const { return reducer_.members(); }
  [[nodiscard]] std::vector<Assignment> assignments() const;
  /// A rough share of the work that is done, from 0 to 1.
  [[nodiscard]] double progress() const;

 private:
  struct Stage {
    std::size_t members;  ///< of this rank
    std::size_t centres;
  };

  void plan_stages(std::uint64_t seed);
  bool admit_more();
  bool hold_round();
  [[nodiscard]] double stand_in_radius();
  [[nodiscard]] Proposal propose(std::size_t count);
  [[nodiscard]] Proposal reduce(std::vector<Proposal> proposals, std::size_t count);

  const Metric& metric_;
  Team& team_;
  Centres& centres_;
  Goal goal_;
  Reducer reducer_;
  StandIns stand_ins_;
  std::vector<Stage> stages_;
  std::uint32_t stage_;
  bool admitting_;
  Tally tally_;
  Work counted_;  ///< the part of the reducer's work that is in the tally
};

/// The assignment of a member whose links are to these centres.
[[nodiscard]] Assignment assignment_of(const Member& member, const Centres& centres);

}  // namespace wcoreset
