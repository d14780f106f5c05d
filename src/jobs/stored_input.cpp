#include "jobs/stored_input.hpp"

#include <cmath>

#include "jobs/batches.hpp"
#include "wcoreset/core/errors.hpp"

namespace wcoreset::jobs {
namespace {

/// Relative; allows for a result from another processor.
constexpr double rms_radius_tolerance = 1e-12;

/// Whether `options` decode every center to the RMS radius in the tree, which depends on its
/// masses.
bool reproduces_centers(const CoresetTree& tree, const std::filesystem::path& path,
                        const ReadOptions& options) {
  try {
    const Sources sources = open_sources({path}, options);
    const std::vector<Record> records = read_coreset(sources, tree);
    for (std::size_t index = 0; index < records.size(); ++index) {
      const double expected = tree.nodes[index].stored_spread;
      const double actual = sources.front()->decode(records[index]).points.spread();
      if (std::abs(actual - expected) > rms_radius_tolerance * expected) return false;
    }
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

ReadOptions get_stored_read_options(const CoresetTree& tree,
                                    const std::filesystem::path& directory) {
  ReadOptions options = tree.settings.comparison.read;
  options.skip_input_checks = true;
  const std::filesystem::path path = directory / tree.file;
  if (path.extension() != ".npz" || reproduces_centers(tree, path, options)) return options;
  ReadOptions legacy = options;
  legacy.legacy_npz_members = true;
  return reproduces_centers(tree, path, legacy) ? legacy : options;
}

}  // namespace wcoreset::jobs
