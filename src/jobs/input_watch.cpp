#include "jobs/input_watch.hpp"

#include "wcoreset/core/errors.hpp"

namespace wcoreset::jobs {

namespace fs = std::filesystem;

void throw_input_changed(const fs::path& path) {
  std::error_code ignored;
  throw std::runtime_error(path.string() + (fs::exists(path, ignored)
                                                ? ": the input changed during the run"
                                                : ": the input was deleted during the run"));
}

InputWatch::InputWatch(fs::path path, bool allow_growth)
    : path_(std::move(path)), allow_growth_(allow_growth), initial_status_(read_status()) {}

std::optional<InputWatch::Status> InputWatch::read_status() const {
  std::error_code size_error, time_error;
  const Status status{fs::file_size(path_, size_error), fs::last_write_time(path_, time_error)};
  if (size_error || time_error) return std::nullopt;
  return status;
}

void InputWatch::check_unchanged() const {
  if (!initial_status_) return;
  const std::optional<Status> status = read_status();
  if (status == initial_status_) return;
  if (allow_growth_ && status && status->size > initial_status_->size) return;
  throw_input_changed(path_);
}

void guard_reads(std::span<const InputWatch> watches, const std::function<void()>& read) {
  const auto check_all = [&] {
    for (const InputWatch& watch : watches) watch.check_unchanged();
  };
  try {
    read();
  } catch (const InputError&) {
    check_all();
    throw;
  }
  check_all();
}

}  // namespace wcoreset::jobs
