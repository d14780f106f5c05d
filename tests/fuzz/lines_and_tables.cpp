// TSP, CVRP and MIS lines, CSV, gzip, and the recognition of formats.

#include "fuzz/exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  wcoreset::ReadOptions options;
  options.dimension = size % 4 == 0 ? 3 : 0;
  wcoreset::fuzz::exercise(wcoreset::fuzz::as_text(data, size), options);
  return 0;
}
