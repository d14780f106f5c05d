#pragma once

#include <filesystem>
#include <string>
#include <thread>

namespace wcoreset::results {

/// An exclusive lock on an output, held as the file `wcoreset.lock` in its work directory.
///
/// It uses flock, which the kernel releases when a process ends. Where the file system lacks flock,
/// the first live process that appended its line to the file holds the lock. A process on this host
/// is looked up in /proc; one on another host is live while it refreshes the modification time.
class DirectoryLock {
 public:
  /// Creates `work_directory` if necessary.
  /// @throws InputError, naming `output`, if another run holds the lock.
  DirectoryLock(const std::filesystem::path& work_directory, const std::filesystem::path& output);
  /// Also removes the work directory if it is empty.
  ~DirectoryLock();
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;

 private:
  /// @return false if the previous holder removed the file meanwhile.
  [[nodiscard]] bool try_acquire(const std::filesystem::path& output);
  void append_claim(bool has_flock, const std::filesystem::path& output) const;
  [[nodiscard]] std::string read_claims() const;
  void start_heartbeat();
  void release() noexcept;

  std::filesystem::path path_;
  int descriptor_ = -1;
  bool is_held_ = false;
  std::jthread heartbeat_;
};

}  // namespace wcoreset::results
