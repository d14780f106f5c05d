#pragma once

#include <string>
#include <string_view>

#include "io/text.hpp"
#include "wcoreset/io/format.hpp"

namespace wcoreset::io {

/// A format whose parser can tell where it found each coordinate, so that moving an instance
/// replaces those bytes and no others.
class SlottedFormat : public Format {
 public:
  [[nodiscard]] Instance decode(const Record& record) const override {
    return parse(record.bytes, nullptr);
  }
  [[nodiscard]] Record moved(const Record& record, const Motion& motion) const override;

 protected:
  /// Fills `slots` if given; leaves it empty if the points are an embedding.
  [[nodiscard]] virtual Instance parse(std::string_view bytes, Slots* slots) const = 0;
  /// Appends what takes the place of `slot`; by default, the number as text.
  virtual void spell(double value, std::string_view slot, std::string& output) const;
};

/// The record with each slot replaced by what `spell` appends for its transformed value.
[[nodiscard]] Record with_moved_slots(
    const Record& record, const PointSet& points, const Slots& slots, const Motion& motion,
    const std::function<void(double, std::string_view, std::string&)>& spell);

/// A writer that puts the records' bytes one after the other, after `header`.
[[nodiscard]] std::unique_ptr<Writer> concatenating_writer(const std::filesystem::path& path,
                                                           std::string_view header = {},
                                                           std::string trailer = {});

/// The dimension of points whose file does not tell.
[[nodiscard]] inline std::size_t assumed_dimension(const ReadOptions& options) {
  return options.dimension == 0 ? 2 : options.dimension;
}

}  // namespace wcoreset::io
