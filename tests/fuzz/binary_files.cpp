// .npy, .npz, pickled lists and pickled graphs.

#include "fuzz/exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes = wcoreset::fuzz::as_text(data, size);
  if (!bytes.starts_with("PK") && !bytes.starts_with('\x93') && !bytes.starts_with('\x80'))
    return -1;
  wcoreset::ReadOptions options;
  options.dimension = size % 4 == 0 ? 2 : 0;
  wcoreset::fuzz::exercise(bytes, options);
  return 0;
}
