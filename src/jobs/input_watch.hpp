#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>

namespace wcoreset::jobs {

/// Throws the error for an input file that was deleted or changed during the run. It is no
/// InputError, because the input was valid when the run started.
[[noreturn]] void throw_input_changed(const std::filesystem::path& path);

/// Detects that an input file has been deleted or modified since construction. For a path that is
/// not a regular file it detects nothing.
class InputWatch {
 public:
  /// @param allow_growth whether a producer may append to the file.
  InputWatch(std::filesystem::path path, bool allow_growth);

  void check_unchanged() const;

 private:
  struct Status {
    std::uintmax_t size;
    std::filesystem::file_time_type modification_time;
    bool operator==(const Status&) const = default;
  };
  [[nodiscard]] std::optional<Status> read_status() const;

  std::filesystem::path path_;
  bool allow_growth_;
  std::optional<Status> initial_status_;
};

/// Runs `read`, and then checks the files. A change is reported instead of a parse error it causes.
void guard_reads(std::span<const InputWatch> watches, const std::function<void()>& read);

}  // namespace wcoreset::jobs
