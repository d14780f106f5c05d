#pragma once

namespace wcoreset::mpi {

/// Whether `srun` runs this command in every task of its step, directly or through a wrapper.
/// Slurm's variables also reach the commands of a script that gives each task its own work, which
/// it recognizes by the script's use of the task's index.
[[nodiscard]] bool is_replicated_by_srun();

}  // namespace wcoreset::mpi
