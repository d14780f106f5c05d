#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "io/sidecar_finder.hpp"

namespace wcoreset::io {

/// Writes each record as a file of its name, and beside it the sidecars that `find_sidecars` gives.
[[nodiscard]] std::unique_ptr<Writer> make_directory_writer(
    const std::filesystem::path& directory, std::function<Sidecars(const Record&)> find_sidecars);

}  // namespace wcoreset::io
