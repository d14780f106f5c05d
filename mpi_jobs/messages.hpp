#pragma once

#include <string>
#include <vector>

#include "wcoreset/coreset/team.hpp"

namespace wcoreset::mpi {

/// Defined for all that ranks exchange: proposals, and lists of records and of assignments.
template <class Message>
[[nodiscard]] std::string pack(const Message& message);

template <class Message>
[[nodiscard]] Message unpack(const std::string& bytes);

}  // namespace wcoreset::mpi
