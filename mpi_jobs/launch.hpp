#pragma once

#include <memory>

#include "wcoreset/coreset/team.hpp"

namespace wcoreset::mpi {

/// This process's place in a job that mpirun or srun started, or in none.
class Launch {
 public:
  /// Starts MPI only among several ranks: alone, it would cost half a second and need ssh.
  explicit Launch(std::size_t fan_in);
  ~Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  /// Its `agree` throws InputError if the launcher's other processes are out of MPI's reach.
  [[nodiscard]] Team& team();

  /// This rank's share of the CPUs that it is allowed to use.
  [[nodiscard]] std::size_t threads() const { return threads_; }

  /// Whether the other ranks know of the exception in flight, and so will end by themselves.
  [[nodiscard]] bool failure_is_shared() const;

  /// Ends every rank. Returning from `main` instead would leave the others waiting for ever.
  [[noreturn]] static void abort(int status);

 private:
  struct World;
  std::unique_ptr<World> world_;
  std::unique_ptr<Team> alone_;
  std::size_t threads_;
};

}  // namespace wcoreset::mpi
