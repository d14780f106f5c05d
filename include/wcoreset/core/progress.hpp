#pragma once

#include <string_view>

namespace wcoreset {

/// Where a long job tells how it is doing. Libraries never print; this one says nothing.
class Progress {
 public:
  virtual ~Progress() = default;

  /// Called often. @param done from 0 to 1, or negative if the end is not known.
  virtual void update(std::string_view /*phase*/, double /*done*/, std::string_view /*detail*/) {}
  /// Makes room for other output, until the next update.
  virtual void pause() {}
  /// Something that the user should read.
  virtual void note(std::string_view /*message*/) {}
};

}  // namespace wcoreset
