#pragma once

#include <memory>
#include <vector>

#include "io/formats/containers.hpp"

namespace wcoreset::io {

/// The format of records that hold one row of each member, in this order.
/// @throws InputError if no member holds coordinates, or if their shapes do not fit.
[[nodiscard]] std::unique_ptr<Format> make_npz_format(std::vector<NpzMember> members,
                                                      const ReadOptions& options);

}  // namespace wcoreset::io
