#pragma once

#include <functional>
#include <queue>
#include <vector>

#include "wcoreset/coreset/search.hpp"

namespace wcoreset {

struct Member {
  ItemPtr item;
  /// The radius of the ball that the item already stands for; it adds to the item's distances.
  double slack = 0;
  Standing standing{};
  bool is_centre = false;

  [[nodiscard]] double reach() const { return slack + standing.best.distance; }
};

[[nodiscard]] std::vector<Member> members_of(std::span<const ItemPtr> items);

/// When an instance needs no more attention.
struct Tolerance {
  double radius = 0;
  bool spare_copies = false;  ///< also if it is a moved copy of a centre, up to rounding
};

using Breadths = std::array<Breadth, Standing::levels>;

/// A last look twice as wide lowered the radius by 0.1%, and by 0.6% at a size of 30%, which then
/// took a quarter longer.
inline constexpr Breadths full_search{{{32, 1, 0.02, false}, {64, 2, 0.08, false}, {200, 8, 0.2}}};
/// For members that have searched fully before, and only need to find rivals among themselves.
inline constexpr Breadths rival_search{{{8, 1, 0}, {8, 1, 0}, {8, 2, 0}}};

/// The paper's Algorithm 1, grown farthest first and lazily. Every member has a certified distance
/// to some centre; only the farthest ones search for a better centre, ever more widely, and one
/// that finds none becomes a centre. Work goes in batches whose size does not depend on the
/// threads.
///
/// Centres that it adds are tentative until `commit`, so that other ranks may overrule them.
class Reducer {
 public:
  struct Promotion {
    std::uint32_t member;
    Link link;  ///< to the centres before it
    StandIn stand_in;
  };
  /// Names a stand-in for a member, or none. It is called from several threads.
  using FindStandIn = std::function<StandIn(std::uint32_t member, Work& work)>;

  /// Members take part once admitted, in their order, which also breaks ties. The first `admitted`
  /// come with their standings.
  Reducer(const Metric& metric, Centres& centres, std::vector<Member> members, Tolerance tolerance,
          std::size_t admitted = 0, const Breadths& breadths = full_search);

  /// Finds a first centre for the members up to `end`.
  void admit(std::size_t end);

  /// Adds up to `count` centres, but none within `floor` of the others.
  void grow(std::size_t count, double floor = 0, const FindStandIn& find_stand_in = {});

  /// Searches until the farthest member has seen all centres, so that `farthest` is tight.
  void settle();

  /// An upper bound on the reach of the members that need attention; 0 if there are none.
  [[nodiscard]] double farthest();

  /// About the radius that `count` more centres would leave if each covered only itself.
  [[nodiscard]] double radius_after(std::size_t count);

  /// Replaces the tentative centres by `accepted`, which may include some of them.
  void commit(std::span<const ItemPtr> accepted);

  [[nodiscard]] const std::vector<Promotion>& tentative() const { return tentative_; }
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }
  [[nodiscard]] std::size_t admitted() const { return admitted_; }
  [[nodiscard]] const Work& work() const { return work_; }

 private:
  struct Entry {
    double reach;
    std::uint32_t member;
    bool operator<(const Entry& other) const {
      return reach != other.reach ? reach < other.reach : member > other.member;
    }
  };

  [[nodiscard]] bool needs_attention(const Member& member) const;
  void enqueue(std::uint32_t member);
  std::uint32_t dequeue();
  Work look(Member& member, std::size_t level, double bar);
  std::vector<std::uint32_t> take_farthest(std::size_t count, std::size_t level, double floor);
  void promote_independent(const std::vector<std::uint32_t>& batch, double floor,
                           const FindStandIn& find_stand_in);
  void promote(std::uint32_t number, const StandIn& stand_in);
  template <class Body>
  void for_members(std::span<const std::uint32_t> members, const Body& body);

  const Metric& metric_;
  Centres& centres_;
  std::vector<Member> members_;
  Tolerance tolerance_;
  Breadths breadths_;
  std::size_t admitted_;
  Slot permanent_;
  std::priority_queue<Entry> queue_;  ///< entries that no longer match their member are skipped
  std::vector<Promotion> tentative_;
  std::vector<std::uint32_t> touched_;  ///< members that have seen a tentative centre
  Work work_;
};

}  // namespace wcoreset
