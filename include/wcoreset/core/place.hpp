#pragma once

#include <string>

#include "wcoreset/core/errors.hpp"

namespace wcoreset {

/// Runs `work`, and puts `place()` before the message of an InputError.
template <class Place, class Work>
auto at_place(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(std::string(place()) + ": " + error.what());
  }
}

}  // namespace wcoreset
