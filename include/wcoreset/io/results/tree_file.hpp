#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "wcoreset/coreset/tree.hpp"
#include "wcoreset/io/results/settings.hpp"

namespace wcoreset {

struct TreeNode {
  std::uint64_t index = 0;
  std::string name;
  Slot parent = no_centre;
  std::uint64_t weight = 0;
  double radius = 0;  ///< of its ball
  PointSet points;    ///< as compared: normalised and covered if the settings say so
  double error = 0;
  std::vector<double> stored_centroid;  ///< of the instance as the coreset file stores it
  double stored_spread = 0;
};

/// What `tree.wct` holds.
struct CoresetTree {
  Settings settings;
  std::uint64_t count = 0;
  std::uint64_t checksum = 0;
  std::string file;  ///< the name of the coreset's file or folder
  double low = 0;    ///< the range of the coreset's stored coordinates, over all axes
  double high = 0;
  std::vector<TreeNode> nodes;  ///< in the order of choosing

  [[nodiscard]] double radius() const;
  /// The slots in input order.
  [[nodiscard]] std::vector<Slot> input_order() const;
  /// Reads further inputs as this tree's were read, but in their own format.
  [[nodiscard]] ReadOptions read_options(const std::string& format,
                                         const std::string& labels = {}) const;
};

void save_tree(const CoresetTree& tree, const std::filesystem::path& path);

/// Reads `tree.wct` in a result's folder.
/// @throws InputError if it is missing, damaged or from a newer release.
[[nodiscard]] CoresetTree load_tree(const std::filesystem::path& folder);

/// The same for a tree under any name.
[[nodiscard]] CoresetTree load_tree_file(const std::filesystem::path& path);

/// The same from the bytes inside the file's seal.
[[nodiscard]] CoresetTree parse_tree(std::string_view payload);

}  // namespace wcoreset
