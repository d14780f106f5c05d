#include "channel.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "wcoreset/core/cancellation.hpp"
#include "wcoreset/core/stopwatch.hpp"

namespace wcoreset::mpi {
namespace {

constexpr std::size_t piece_bytes = 64U << 20U;
/// Open MPI buffers a message this short. An MPI that does not only keeps the sender's core busy.
constexpr std::size_t buffered_bytes = 2048;

/// Sleeps for a small share of the time waited so far, so short waits stay short.
template <class Test>
void wait_until(const Test& done) {
  for (const Stopwatch waited; !done();) {
    poll_cancellation();  // relays a request to the ranks that are still computing
    const double pause = std::min(waited.seconds() / 16, 2e-3);
    if (pause > 4e-6) std::this_thread::sleep_for(std::chrono::duration<double>(pause));
  }
}

void await(boost::mpi::request request) {
  wait_until([&] { return request.test().has_value(); });
}

template <class Number>
void combine(std::span<Number> values, MPI_Datatype type, MPI_Op operation, MPI_Comm world) {
  MPI_Request request = MPI_REQUEST_NULL;  // Boost.MPI has no collectives that do not block
  MPI_Iallreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), type, operation,
                 world, &request);
  wait_until([&] {
    int done = 0;
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    return done != 0;
  });
}

int piece_at(std::size_t start, std::size_t length) {
  return static_cast<int>(std::min(piece_bytes, length - start));
}

}  // namespace

void Channel::send(std::size_t to, const std::string& bytes) {
  const auto peer = static_cast<int>(to);
  const std::uint64_t length = bytes.size();
  await(world_.isend(peer, length_tag, length));
  if (length > buffered_bytes) await(world_.irecv(peer, ready_tag));
  for (std::size_t start = 0; start < length; start += piece_bytes) {
    world_.send(peer, piece_tag, &bytes[start], piece_at(start, length));
  }
}

std::string Channel::receive(std::size_t from) {
  const auto peer = static_cast<int>(from);
  std::uint64_t length = 0;
  await(world_.irecv(peer, length_tag, length));
  std::string bytes(length, '\0');
  if (length > buffered_bytes) world_.send(peer, ready_tag);
  for (std::size_t start = 0; start < length; start += piece_bytes) {
    world_.recv(peer, piece_tag, &bytes[start], piece_at(start, length));
  }
  return bytes;
}

void Channel::sum(std::span<std::uint64_t> values) {
  combine(values, MPI_UINT64_T, MPI_SUM, world_);
}

void Channel::max(std::span<double> values) { combine(values, MPI_DOUBLE, MPI_MAX, world_); }

}  // namespace wcoreset::mpi
