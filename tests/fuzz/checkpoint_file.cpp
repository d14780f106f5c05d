// The content of a checkpoint behind its checksum.

#include "wcoreset/io/results/checkpoint_file.hpp"

#include "fuzz/exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace wcoreset;
  fuzz::accepted([&] { return parse_checkpoint(fuzz::as_text(data, size)); });
  return 0;
}
