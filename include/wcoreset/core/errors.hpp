#pragma once

#include <stdexcept>

namespace wcoreset {

/// The user's input or settings are wrong. The message names the cause and, where there is one,
/// the file and line. The program exits with status 2; for any other exception, with 1.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace wcoreset
