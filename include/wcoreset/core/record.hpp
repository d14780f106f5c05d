#pragma once

#include <cstdint>
#include <string>

namespace wcoreset {

/// One instance as its file stores it, labels included. It holds all that its format needs to
/// decode it and to write it again, so it can outlive its stream or travel to another rank.
struct Record {
  std::uint64_t position = 0;  ///< where its source finds it: a byte offset, a row, a file number
  std::string name;            ///< the instance's own name, if the format gives it one
  std::string path;            ///< its file, if it has one to itself; side files lie near that
  std::string bytes;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & position & name & path & bytes;
  }
};

}  // namespace wcoreset
