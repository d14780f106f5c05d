#include "io/slotted_format.hpp"

#include <algorithm>
#include <optional>

#include "io/failure.hpp"
#include "io/files.hpp"

namespace wcoreset::io {
namespace {

class ConcatenatingWriter final : public Writer {
 public:
  ConcatenatingWriter(const std::filesystem::path& path, std::string_view header,
                      std::string trailer)
      : file_(path), trailer_(std::move(trailer)) {
    if (!header.empty()) file_.write(header);
  }

  void write(const Record& record) override { file_.write(record.bytes); }

  void finish() override {
    file_.write(trailer_);
    file_.close();
  }

 private:
  OutputFile file_;
  std::string trailer_;
};

}  // namespace

Record SlottedFormat::moved(const Record& record, const Motion& motion) const {
  Slots slots;
  const Instance instance = parse(record.bytes, &slots);
  return with_moved_slots(record, instance.points, slots, motion,
                          std::bind_front(&SlottedFormat::spell, this));
}

void SlottedFormat::spell(double value, std::string_view /*slot*/, std::string& output) const {
  append_number(output, value);
}

Record with_moved_slots(const Record& record, const PointSet& points, const Slots& slots,
                        const Motion& motion,
                        const std::function<void(double, std::string_view, std::string&)>& spell) {
  if (slots.coordinates.empty())
    refuse("a graph has no coordinates to move; its embedding only selects");
  if (motion.dimension() != points.dimension()) {
    refuse("the instance has {} coordinates a point and cannot be moved in {} dimensions",
           points.dimension(), motion.dimension());
  }
  const std::vector<double> values = motion.apply(points.coordinates());
  struct Edit {
    std::string_view slot;
    std::optional<double> value;  ///< none removes the slot
  };
  std::vector<Edit> edits;
  edits.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    edits.push_back({slots.coordinates[i], values[i]});
  if (motion.scale != 1) {
    for (const auto& [slot, length] : slots.lengths) edits.push_back({slot, motion.scale * length});
    for (const std::string_view comment : slots.cost_comments) edits.push_back({comment, {}});
  }
  std::ranges::sort(edits, {}, [](const Edit& edit) { return edit.slot.data(); });

  Record result = record;
  result.bytes.clear();
  std::size_t copied = 0;
  for (const auto& [slot, value] : edits) {
    const std::size_t start = slot.data() - record.bytes.data();
    result.bytes.append(record.bytes, copied, start - copied);
    if (value) spell(*value, slot, result.bytes);
    copied = start + slot.size();
  }
  result.bytes.append(record.bytes, copied);
  return result;
}

std::unique_ptr<Writer> concatenating_writer(const std::filesystem::path& path,
                                             std::string_view header, std::string trailer) {
  return std::make_unique<ConcatenatingWriter>(path, header, std::move(trailer));
}

}  // namespace wcoreset::io
