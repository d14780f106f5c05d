#pragma once

#include <boost/mpi/communicator.hpp>
#include <span>
#include <string>

namespace wcoreset::mpi {

enum Tag : int { length_tag, ready_tag, piece_tag, cancellation_tag };

/// Messages between ranks. MPI's own waits keep a core busy, so these poll and sleep, and MPI
/// counts in `int`, so long messages go in pieces.
class Channel {
 public:
  [[nodiscard]] std::size_t rank() const { return static_cast<std::size_t>(world_.rank()); }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(world_.size()); }

  void send(std::size_t to, const std::string& bytes);
  [[nodiscard]] std::string receive(std::size_t from);

  void sum(std::span<std::uint64_t> values);
  void max(std::span<double> values);

 private:
  boost::mpi::communicator world_;
};

}  // namespace wcoreset::mpi
