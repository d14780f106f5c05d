#include "io/results/directory_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <condition_variable>
#include <fstream>
#include <mutex>
#include <sstream>

#include "io/results/file_system.hpp"
#include "wcoreset/core/errors.hpp"

namespace wcoreset::results {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds heartbeat_interval{5};
constexpr std::chrono::seconds heartbeat_timeout{60};
constexpr std::string_view claim_prefix = "wcoreset-lock ";

/// Processes with equal host ids see the same process ids.
std::string get_host_id() {
  std::string boot_id;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot_id;
  std::error_code ignored;
  return boot_id + '/' + fs::read_symlink("/proc/self/ns/pid", ignored).string();
}

/// Returns the start time, which tells reused process ids apart, or "none" if it has ended.
std::string get_process_start_time(pid_t process_id) {
  constexpr int fields_from_state_to_start_time = 19;  // see proc(5)
  std::string line, state, field;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process_id)), line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  fields >> state;
  for (int index = 0; index < fields_from_state_to_start_time; ++index) fields >> field;
  return fields && state != "Z" ? field : "none";
}

[[noreturn]] void throw_locked(const fs::path& output, std::string_view detail = {}) {
  throw InputError(fmt::format("{}: another run is writing there{}", output.string(), detail));
}

void check_claim_expired(const std::string& claim, bool has_flock, std::time_t modification_time,
                         const fs::path& output) {
  std::string prefix, method, host_id, start_time;
  pid_t process_id = 0;
  std::istringstream(claim) >> prefix >> method >> host_id >> process_id >> start_time;
  if (has_flock && method != "heartbeat") return;
  if (host_id == get_host_id() && start_time != "none") {
    if (get_process_start_time(process_id) == start_time) throw_locked(output);
  } else if (std::time(nullptr) - modification_time < heartbeat_timeout.count()) {
    throw_locked(output, fmt::format(" from another host; if it has crashed, its lock expires "
                                     "within {} s",
                                     heartbeat_timeout.count()));
  }
}

}  // namespace

DirectoryLock::DirectoryLock(const fs::path& work_directory, const fs::path& output)
    : path_(work_directory / "wcoreset.lock") {
  try {
    while (!try_acquire(output)) release();
  } catch (...) {
    release();
    throw;
  }
}

DirectoryLock::~DirectoryLock() { release(); }

bool DirectoryLock::try_acquire(const fs::path& output) {
  std::error_code error;
  fs::create_directories(path_.parent_path(), error);
  if (!error) {
    descriptor_ = ::open(path_.c_str(), O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor_ < 0 && errno == ENOENT) return false;
    if (descriptor_ < 0) error.assign(errno, std::generic_category());
  }
  if (error) throw InputError(fmt::format("cannot create {}: {}", path_.string(), error.message()));

  const bool has_flock = ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0;
  if (!has_flock && errno == EWOULDBLOCK) throw_locked(output);
  const auto is_still_linked = [&] {
    struct stat opened{}, linked{};
    return ::fstat(descriptor_, &opened) == 0 && ::stat(path_.c_str(), &linked) == 0 &&
           opened.st_ino == linked.st_ino;
  };
  if (!is_still_linked()) return false;
  append_claim(has_flock, output);
  is_held_ = is_still_linked();
  if (is_held_ && !has_flock) start_heartbeat();
  return is_held_;
}

void DirectoryLock::append_claim(bool has_flock, const fs::path& output) const {
  const std::string previous_claims = read_claims();
  if (!previous_claims.empty() && !previous_claims.starts_with(claim_prefix)) {
    throw InputError(fmt::format("{}: wcoreset did not write this file; move it", path_.string()));
  }
  struct stat status{};
  ::fstat(descriptor_, &status);
  std::istringstream lines(previous_claims);
  for (std::string line; std::getline(lines, line);) {
    check_claim_expired(line, has_flock, status.st_mtime, output);
  }
  const std::string claim =
      fmt::format("{}{} {} {} {} {}\n", claim_prefix, has_flock ? "flock" : "heartbeat",
                  get_host_id(), ::getpid(), get_process_start_time(::getpid()), ::gettid());
  const bool is_written = ::write(descriptor_, claim.data(), claim.size()) == std::ssize(claim);
  if (has_flock) return;  // the claim only informs hosts that lack flock
  if (!is_written || ::fsync(descriptor_) != 0) throw_system_error("write", path_);
  if (!read_claims().starts_with(previous_claims + claim)) throw_locked(output);
}

std::string DirectoryLock::read_claims() const {
  constexpr std::size_t max_file_size = 1U << 16U;
  std::string claims(max_file_size, '\0');
  const ssize_t size = ::pread(descriptor_, claims.data(), claims.size(), 0);
  if (size < 0) throw_system_error("read", path_);
  claims.resize(size);
  return claims;
}

void DirectoryLock::start_heartbeat() {
  heartbeat_ = std::jthread([descriptor = descriptor_](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    while (!timer.wait_for(lock, stop, heartbeat_interval, [&] { return stop.stop_requested(); })) {
      ::futimens(descriptor, nullptr);
    }
  });
}

void DirectoryLock::release() noexcept {
  heartbeat_ = {};
  if (is_held_) ::unlink(path_.c_str());
  if (descriptor_ >= 0) ::close(descriptor_);
  if (is_held_) ::rmdir(path_.parent_path().c_str());
  descriptor_ = -1;
  is_held_ = false;
}

}  // namespace wcoreset::results
