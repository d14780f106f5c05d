#include "launch.hpp"

#include <sched.h>

#include <algorithm>
#include <boost/mpi/environment.hpp>
#include <cstdlib>
#include <string>

#include "mpi_team.hpp"
#include "slurm_task.hpp"
#include "wcoreset/core/errors.hpp"

namespace wcoreset::mpi {
namespace {

std::string variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

/// The variable in which the launcher counts the processes of this job; empty if there is none.
std::string count_variable() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (!variable(name).empty()) return name;
  }
  if (variable("SLURM_STEP_NUM_TASKS").empty()) return "";
  const bool by_srun = variable("PMIX_NAMESPACE").starts_with("slurm.") || is_replicated_by_srun();
  return by_srun ? "SLURM_STEP_NUM_TASKS" : "";
}

/// 0 if the launcher does not tell.
long launched_count() { return std::strtol(variable(count_variable()).c_str(), nullptr, 10); }

/// A job of one needs no MPI, which Open MPI 4 lets only the first command of a script start.
bool needs_mpi() {
  return launched_count() != 1 &&
         !(variable("PMIX_RANK") + variable("PMI_RANK") + variable("OMPI_COMM_WORLD_SIZE")).empty();
}

/// One of several processes that MPI did not connect. Each would do the whole job by itself.
class Unconnected final : public Team {
 public:
  void agree(const std::function<void()>& /*step*/) override {
    throw InputError(std::to_string(launched_count()) +
                     " processes were started, but MPI does not connect them; use srun --mpi=pmix "
                     "or the mpirun of the MPI that wcoreset was built with, or set " +
                     count_variable() + "=1 in each if they are separate runs");
  }
};

cpu_set_t allowed_cpus() {
  cpu_set_t cpus{};
  sched_getaffinity(0, sizeof(cpus), &cpus);
  return cpus;
}

/// The ranks on this host, this one included, that may run on any of its CPUs.
int ranks_sharing(const cpu_set_t& mine) {
  MPI_Comm handle = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &handle);
  const boost::mpi::communicator host(handle, boost::mpi::comm_take_ownership);
  std::vector<cpu_set_t> all(host.size());
  MPI_Allgather(&mine, sizeof(mine), MPI_BYTE, all.data(), sizeof(mine), MPI_BYTE, host);
  return static_cast<int>(std::ranges::count_if(all, [&](cpu_set_t& other) {
    CPU_AND(&other, &other, &mine);
    return CPU_COUNT(&other) > 0;
  }));
}

}  // namespace

struct Launch::World {
  explicit World(std::size_t fan_in) : team(fan_in) {}

  boost::mpi::environment environment{boost::mpi::threading::funneled, false};
  MpiTeam team;
};

Launch::Launch(std::size_t fan_in)
    : world_(needs_mpi() ? std::make_unique<World>(fan_in) : nullptr),
      alone_(launched_count() > 1 ? std::make_unique<Unconnected>() : std::make_unique<Team>()) {
  const cpu_set_t cpus = allowed_cpus();
  long threads = CPU_COUNT(&cpus) / std::max(1, world_ ? ranks_sharing(cpus) : 1);
  if (const char* granted = std::getenv("SLURM_CPUS_PER_TASK")) {
    threads = std::min(threads, std::strtol(granted, nullptr, 10));
  }
  threads_ = static_cast<std::size_t>(std::max(1L, threads));
}

Launch::~Launch() = default;

Team& Launch::team() { return world_ && world_->team.size() > 1 ? world_->team : *alone_; }

bool Launch::failure_is_shared() const {
  return !world_ || world_->team.size() == 1 || world_->team.failed_together();
}

void Launch::abort(int status) {
  boost::mpi::environment::abort(status);
  std::_Exit(status);
}

}  // namespace wcoreset::mpi
