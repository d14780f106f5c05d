#include "slurm_task.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

namespace wcoreset::mpi {
namespace {

/// Empty if the process is not visible, as from inside a container.
std::vector<std::string> read_command_line(const std::string& process_id) {
  std::ifstream file("/proc/" + process_id + "/cmdline");
  std::vector<std::string> arguments;
  for (std::string argument; std::getline(file, argument, '\0');) arguments.push_back(argument);
  return arguments;
}

/// Empty unless `path` is a file that starts with "#!".
std::string read_script(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) return {};
  std::ifstream file(path);
  if (file.get() != '#' || file.get() != '!') return {};
  return {std::istreambuf_iterator(file), {}};
}

bool uses_task_index(const std::string& script) {
  return std::ranges::any_of(
      std::array{"SLURM_PROCID", "SLURM_LOCALID", "SLURM_NODEID"},
      [&](const char* name) { return script.find(name) != std::string::npos; });
}

}  // namespace

bool is_replicated_by_srun() {
  const char* task_id = std::getenv("SLURM_TASK_PID");
  if (task_id == nullptr) return false;
  if (task_id == std::to_string(::getpid())) return true;
  // Only one task has the terminal of `srun --pty`.
  if (std::getenv("SLURM_PTY_PORT") != nullptr) return false;

  const std::vector<std::string> task_command = read_command_line(task_id);
  // A batch script runs once, but inherits the variables of a step that submitted it.
  const auto is_batch_script = [](const std::string& path) {
    return path.ends_with("/slurm_script");
  };
  if (std::ranges::any_of(task_command, is_batch_script)) return false;

  // All tasks have the same command line, so arguments copied from its end are the same too.
  const std::vector<std::string> command = read_command_line("self");
  if (command.size() > 1 && command.size() <= task_command.size() &&
      std::equal(command.rbegin(), command.rend() - 1, task_command.rbegin())) {
    return true;
  }
  const auto task_directory = std::filesystem::path("/proc") / task_id / "cwd";
  return std::ranges::none_of(task_command, [&](const std::string& argument) {
    return uses_task_index(argument) || uses_task_index(read_script(task_directory / argument));
  });
}

}  // namespace wcoreset::mpi
