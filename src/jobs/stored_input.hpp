#pragma once

#include <filesystem>

#include "wcoreset/io/results/tree_file.hpp"

namespace wcoreset::jobs {

/// The options that read a result's coreset file and its original input as they were read when it
/// was built, also by a release that ignored constraints. Not for new inputs.
/// @param directory holds the coreset file.
[[nodiscard]] ReadOptions get_stored_read_options(const CoresetTree& tree,
                                                  const std::filesystem::path& directory);

}  // namespace wcoreset::jobs
