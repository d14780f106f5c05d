#pragma once

#include <boost/mpi/communicator.hpp>
#include <vector>

#include "wcoreset/core/stopwatch.hpp"

namespace wcoreset::mpi {

/// Floods a cancellation request along the edges of the merge tree while the ranks compute. Each
/// rank sends each neighbor exactly one message, so `close` leaves none pending.
class CancellationRelay {
 public:
  explicit CancellationRelay(std::vector<int> neighbors);

  /// @return whether `is_requested_locally` or a neighbor's request; if so, it is forwarded.
  bool exchange_requests(bool is_requested_locally);

  /// Every rank must call this once.
  void close();

 private:
  void send_once(bool is_requested);

  boost::mpi::communicator world_;
  std::vector<int> neighbors_;
  std::vector<int> pending_neighbors_;  ///< those whose message has not been received
  std::vector<boost::mpi::request> sends_;
  bool has_sent_ = false;
  Stopwatch since_probe_;
};

}  // namespace wcoreset::mpi
