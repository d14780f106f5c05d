#include "io/pipe_producers.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <optional>
#include <sstream>

#include "wcoreset/core/errors.hpp"

namespace wcoreset::io {
namespace {

/// A process may close its standard output shortly before it exits.
constexpr int exit_timeout_milliseconds = 200;

/// `struct pidfd_info` of Linux 6.15, which older system headers lack.
struct PidfdInfo {
  static constexpr std::uint64_t exit_mask = 1U << 3U;

  std::uint64_t mask = exit_mask;
  std::array<std::uint32_t, 13> unused{};
  std::int32_t exit_code = 0;
};
constexpr unsigned long pidfd_get_info = _IOWR(0xFF, 11, PidfdInfo);

struct ProcessStatus {
  std::string name;
  pid_t parent = 0;
  int exit_code = 0;  ///< as `waitpid` gives it; valid for a zombie
};

std::optional<ProcessStatus> read_process_status(pid_t pid) {
  // Of the fields after the name; see proc(5).
  constexpr std::size_t parent_field = 1;
  constexpr std::size_t exit_code_field = 49;
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", pid)), line);
  const std::size_t name_begin = line.find('(') + 1, name_end = line.rfind(')');
  if (name_end == std::string::npos) return std::nullopt;
  std::istringstream rest(line.substr(name_end + 1));
  const std::vector<std::string> fields(std::istream_iterator<std::string>{rest}, {});
  if (fields.size() <= exit_code_field) return std::nullopt;
  return ProcessStatus{line.substr(name_begin, name_end - name_begin),
                       std::stoi(fields[parent_field]), std::stoi(fields[exit_code_field])};
}

std::map<pid_t, ProcessStatus> find_writers(const struct stat& pipe) {
  std::map<pid_t, ProcessStatus> writers;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const pid_t pid = std::atoi(entry.path().filename().c_str());
    struct stat output{};
    if (pid == 0 || ::stat((entry.path() / "fd/1").c_str(), &output) != 0 ||
        output.st_dev != pipe.st_dev || output.st_ino != pipe.st_ino) {
      continue;
    }
    if (auto status = read_process_status(pid)) writers[pid] = std::move(*status);
  }
  return writers;
}

/// 0 if the process is still running, or if the kernel no longer has its status.
int read_exit_code(pid_t pid, int pid_descriptor) {
  pollfd request{pid_descriptor, POLLIN, 0};
  if (::poll(&request, 1, exit_timeout_milliseconds) != 1) return 0;
  // /proc has the status until the parent reaps the process, and the pidfd has it afterwards.
  const std::optional<ProcessStatus> zombie = read_process_status(pid);
  PidfdInfo info;
  if (::ioctl(pid_descriptor, pidfd_get_info, &info) == 0 &&
      (info.mask & PidfdInfo::exit_mask) != 0) {
    return info.exit_code;
  }
  return zombie ? zombie->exit_code : 0;
}

}  // namespace

PipeProducers::PipeProducers(int descriptor) {
  struct stat pipe{};
  if (::fstat(descriptor, &pipe) != 0 || !S_ISFIFO(pipe.st_mode)) return;
  const auto writers = find_writers(pipe);
  for (const auto& [pid, status] : writers) {
    if (writers.contains(status.parent)) continue;  // a script judges its own commands' statuses
    const auto pid_descriptor = static_cast<int>(::syscall(SYS_pidfd_open, pid, 0));
    if (pid_descriptor >= 0) producers_.push_back({pid, pid_descriptor, status.name});
  }
}

PipeProducers::~PipeProducers() {
  for (const Producer& producer : producers_) ::close(producer.pid_descriptor);
}

void PipeProducers::check_exit_statuses() const {
  for (const auto& [pid, pid_descriptor, name] : producers_) {
    const int code = read_exit_code(pid, pid_descriptor);
    if (code == 0) continue;
    throw InputError(
        WIFSIGNALED(code)
            ? fmt::format("the producer '{}' was killed by signal {}", name, WTERMSIG(code))
            : fmt::format("the producer '{}' exited with status {}", name, WEXITSTATUS(code)));
  }
}

}  // namespace wcoreset::io
