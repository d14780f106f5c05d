#include "cancellation_relay.hpp"

#include "channel.hpp"

namespace wcoreset::mpi {
namespace {

constexpr double probe_interval_seconds = 0.01;

// Static, because a nonblocking send reads its buffer later.
constexpr int requested_message = 1;
constexpr int finished_message = 0;

}  // namespace

CancellationRelay::CancellationRelay(std::vector<int> neighbors)
    : neighbors_(std::move(neighbors)), pending_neighbors_(neighbors_) {}

bool CancellationRelay::exchange_requests(bool is_requested_locally) {
  bool is_requested = is_requested_locally;
  if (since_probe_.seconds() >= probe_interval_seconds) {
    since_probe_.lap();
    std::erase_if(pending_neighbors_, [&](int neighbor) {
      if (!world_.iprobe(neighbor, cancellation_tag)) return false;
      int message = finished_message;
      world_.recv(neighbor, cancellation_tag, message);
      is_requested |= message == requested_message;
      return true;
    });
  }
  if (is_requested) send_once(true);
  return is_requested;
}

void CancellationRelay::close() {
  send_once(false);
  int message = finished_message;
  for (const int neighbor : pending_neighbors_) world_.recv(neighbor, cancellation_tag, message);
  for (boost::mpi::request& send : sends_) send.wait();
}

void CancellationRelay::send_once(bool is_requested) {
  if (std::exchange(has_sent_, true)) return;
  for (const int neighbor : neighbors_) {
    sends_.push_back(world_.isend(neighbor, cancellation_tag,
                                  is_requested ? requested_message : finished_message));
  }
}

}  // namespace wcoreset::mpi
