#pragma once

#include <new>
#include <stdexcept>
#include <string>

namespace wcoreset {

/// A thread could not be started, for lack of address space or because of a limit on processes.
class ThreadCreationError : public std::bad_alloc {
 public:
  // NOLINTNEXTLINE(bugprone-throw-keyword-missing): `message_` only stores the text
  explicit ThreadCreationError(const std::string& message) : message_(message) {}
  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  ///< unlike a string, it is copied without allocating
};

/// Returns `error.what()`, or a readable message if that is only "std::bad_alloc".
/// It does not allocate.
[[nodiscard]] inline const char* get_error_message(const std::exception& error) noexcept {
  const bool is_allocation_failure = dynamic_cast<const std::bad_alloc*>(&error) != nullptr &&
                                     dynamic_cast<const ThreadCreationError*>(&error) == nullptr;
  return is_allocation_failure
             ? "out of memory; raise the memory limit, or use fewer threads or more nodes"
             : error.what();
}

}  // namespace wcoreset
