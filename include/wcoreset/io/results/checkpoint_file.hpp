#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "wcoreset/coreset/selector.hpp"
#include "wcoreset/io/results/settings.hpp"

namespace wcoreset {

/// One rank's share of a checkpoint.
struct Checkpoint {
  NamedValues identity;  ///< what must be the same for a run to resume from it
  SelectorState state;
  std::vector<ItemPtr> centres;  ///< of their shapes, only the points and errors are stored
};

/// The file appears whole or not at all.
void save_checkpoint(const Checkpoint& checkpoint, const std::filesystem::path& path);

/// @throws InputError if it is missing, damaged or from a newer release.
[[nodiscard]] Checkpoint load_checkpoint(const std::filesystem::path& path);

/// The content of a checkpoint file behind its checksum. @throws InputError if it is malformed.
[[nodiscard]] Checkpoint parse_checkpoint(std::string_view payload);

}  // namespace wcoreset
