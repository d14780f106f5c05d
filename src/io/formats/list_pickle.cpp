// A pickled list as Kool's code writes it: of lists of points, or of tuples
// (depot, customers, demands, capacity[, depot types, customer types, grid size]).
// A record is an item, pickled again without a memo, and the opcode that appends it.

#include <algorithm>

#include "io/failure.hpp"
#include "io/formats/containers.hpp"
#include "io/formats/pickle_item.hpp"
#include "io/limits.hpp"
#include "io/pickle_values.hpp"
#include "io/slotted_format.hpp"

namespace wcoreset::io {
namespace {

using pickle::Machine;
using pickle::Op;
using pickle::Value;

std::string opcodes(std::initializer_list<Op> ops) {
  std::string bytes;
  for (const Op op : ops) bytes += static_cast<char>(op);
  return bytes;
}

class ListPickle final : public SlottedFormat {
 public:
  ListPickle(char protocol, std::string extension, ReadOptions options)
      : protocol_(protocol), extension_(std::move(extension)), options_(std::move(options)) {}

  [[nodiscard]] std::string_view name() const override { return "pickle"; }
  [[nodiscard]] std::string extension() const override { return extension_; }
  [[nodiscard]] std::unique_ptr<Writer> writer(const std::filesystem::path& path) const override {
    return concatenating_writer(path, opcodes({Op::proto}) + protocol_ + opcodes({Op::empty_list}),
                                opcodes({Op::stop}));
  }
  [[nodiscard]] Record moved(const Record& record, const Motion& motion) const override {
    Motion onto_grid = Motion::identity(motion.dimension());
    onto_grid.scale = PickleItem(record.bytes).get_grid_size();
    return SlottedFormat::moved(record, motion.then(onto_grid));
  }

 private:
  [[nodiscard]] Instance parse(std::string_view bytes, Slots* slots) const override {
    return {PickleItem(bytes).read_points(options_, slots), {}};
  }

  void spell(double value, std::string_view slot, std::string& output) const override {
    pickle::spell_number(value, slot, output);
  }

  char protocol_;
  std::string extension_;
  ReadOptions options_;
};

/// A pass over the items of the list.
class Items {
 public:
  Items(InputFile& file, const std::vector<std::uint64_t>& recalled)
      : input_(file), machine_(input_, &recalled) {}

  [[nodiscard]] std::uint64_t index() const { return index_; }

  /// False at the end of the list.
  [[nodiscard]] bool advance() {
    if (batch_.empty()) batch_ = machine_.next_batch();
    if (batch_.empty()) return false;
    current_ = batch_.front();
    batch_ = batch_.subspan(1);
    ++index_;
    return true;
  }

  /// Of the item last advanced to. Shared objects are written out, which must not get out of hand.
  [[nodiscard]] std::string bytes() {
    std::string encoded;
    pickle::encode(machine_, current_, std::min(max_record_bytes, most_unpacked(input_.offset())),
                   encoded);
    encoded_bytes_ += encoded.size();
    if (encoded_bytes_ > most_unpacked(input_.offset())) {
      refuse("the pickle repeats its objects more than 250 times over; pickle copies of them");
    }
    return encoded + opcodes({Op::append});
  }

 private:
  pickle::Instructions input_;
  Machine machine_;
  std::span<const Value> batch_;
  Value current_;
  std::uint64_t index_ = 0;
  std::uint64_t encoded_bytes_ = 0;
};

class ListPickleSource final : public Source {
 public:
  ListPickleSource(const std::filesystem::path& path, const ReadOptions& options)
      : file_(path), format_(protocol_of(file_), output_extension(path, ".pkl"), options) {
    pickle::Instructions input(file_);
    recalled_ = pickle::recalled_indices(input);
    for (Items items(file_, recalled_); items.advance();) ++count_;
    if (count_ == 0) refuse("the list is empty");
    file_.rest();
  }

  [[nodiscard]] const std::filesystem::path& path() const override { return file_.path(); }
  [[nodiscard]] const Format& format() const override { return format_; }
  [[nodiscard]] std::uint64_t extent() const override { return count_; }

  void scan(std::uint64_t begin, std::uint64_t end,
            const std::function<void(Record&&)>& visit) override {
    end = std::min(end, count_);
    if (begin >= end) return;
    if (!items_ || items_->index() > begin) items_ = std::make_unique<Items>(file_, recalled_);
    for (std::uint64_t position = begin; position < end; ++position) {
      Record record{position, {}, {}, {}};
      record.bytes = at_place([&] { return locate(record); }, [&] { return read(position); });
      visit(std::move(record));
    }
    if (end == count_) items_.reset();
    file_.rest();
  }

  [[nodiscard]] std::string locate(const Record& record) const override {
    return fmt::format("{}[{}]", path().string(), record.position);
  }

 private:
  static char protocol_of(InputFile& file) {
    const std::string start = file.text(0, 2);
    if (start.size() < 2 || !start.starts_with(opcodes({Op::proto}))) {
      refuse("this is not a pickle of protocol 2 or later");
    }
    return start[1];
  }

  std::string read(std::uint64_t position) {
    while (items_->index() <= position) {
      if (!items_->advance()) refuse("the file became shorter while it was read");
    }
    return items_->bytes();
  }

  InputFile file_;
  ListPickle format_;
  std::vector<std::uint64_t> recalled_;
  std::uint64_t count_ = 0;
  std::unique_ptr<Items> items_;
};

}  // namespace

std::unique_ptr<Source> open_list_pickle(const std::filesystem::path& path,
                                         const ReadOptions& options) {
  return at_place([&] { return path.string(); },
                  [&] { return std::make_unique<ListPickleSource>(path, options); });
}

}  // namespace wcoreset::io
