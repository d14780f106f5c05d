// The content of tree.wct behind its checksum, and alignment to whatever is accepted.

#include "wcoreset/io/results/tree_file.hpp"

#include "wcoreset/core/errors.hpp"
#include "wcoreset/io/results/tables.hpp"
#include "wcoreset/jobs/align.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace wcoreset;
  try {
    const CoresetTree tree = parse_tree({reinterpret_cast<const char*>(data), size});
    static_cast<void>(coreset_table(tree));
    const Aligner aligner(tree, {.greedy = size % 2 == 0});
    static_cast<void>(aligner.align({{0, 0, 1, 0, 0, 2, 3, 3}, 2}));
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
