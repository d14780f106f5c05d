#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/pickle_opcodes.hpp"

// Pickles as data. Classes stay names and calls stay records: nothing is looked up or run.
namespace wcoreset::io::pickle {

enum class Kind : std::uint8_t {
  none,
  boolean,
  integer,
  real,
  text,
  old_string,
  bytes,
  bytearray,
  name,  ///< of a class or function: its module and its own name, each ending in a line feed
  list,
  tuple,
  set,
  dict,  ///< keys and values in turn
  call,  ///< the callee, its arguments and then any state; or a new object of a class, likewise
};

struct Value {
  Kind kind = Kind::none;
  std::uint8_t length = 0;    ///< of a number's instruction
  std::uint32_t offset = 0;   ///< of a number's instruction or a string's bytes, in a small pickle
  std::uint64_t payload = 0;  ///< a number's bits, or where the machine keeps the rest
};

/// The value of a boolean, integer or real.
[[nodiscard]] std::optional<double> plain_number(Value value);

class Machine {
 public:
  /// @param recalled if given, the ascending memo indices that the pickle will ask for; with
  /// those known, `next_batch` can forget the items that it has handed out.
  explicit Machine(Instructions& input, const std::vector<std::uint64_t>* recalled = nullptr)
      : input_(input), recalled_(recalled) {}

  /// The object that the pickle holds.
  [[nodiscard]] Value load();
  /// The next few items of a pickled list, valid until the next call; empty at its end.
  [[nodiscard]] std::span<const Value> next_batch();

  /// Each is empty for a value of another sort.
  [[nodiscard]] std::span<const Value> items(Value value) const;
  [[nodiscard]] std::string_view text(Value value) const;
  [[nodiscard]] std::optional<Value> entry(Value dict, std::string_view key) const;

 private:
  struct Extent {
    std::size_t lists = 0;
    std::size_t strings = 0;
    std::size_t bytes = 0;
  };

  void step();
  [[nodiscard]] bool push_constant(const Instruction& instruction);
  void push(Value value);
  void push_number(Kind kind, std::uint64_t bits);
  void push_string(Kind kind, std::string_view bytes);
  /// Replaces the top `count` values by a new object that holds them.
  void pack(Kind kind, std::size_t count);
  /// Moves the top `count` values into the object beneath them.
  void extend(std::size_t count);
  /// Closes the last mark, and returns how many values lie above it.
  std::size_t close_mark();
  void require(std::size_t count) const;
  void join_name();
  void remember(std::uint64_t index);
  void recall(std::uint64_t index);
  [[nodiscard]] std::optional<std::size_t> memo_slot(std::uint64_t index) const;
  void charge(std::size_t bytes);

  Instructions& input_;
  const std::vector<std::uint64_t>* recalled_;
  std::uint64_t instruction_offset_ = 0;
  bool stopped_ = false;
  std::vector<Value> stack_;
  std::vector<std::size_t> marks_;
  std::vector<Value> memo_;
  std::uint64_t remembered_ = 0;

  std::vector<std::vector<Value>> lists_;
  std::vector<std::string> strings_;
  std::size_t bytes_ = 0;  ///< an estimate of the memory in use
  Extent kept_;            ///< what earlier batches left that may be needed again
  bool keep_batch_ = true;
};

/// Reads a pickle to its end, and returns the ascending memo indices that it asks for.
[[nodiscard]] std::vector<std::uint64_t> recalled_indices(Instructions& input);

}  // namespace wcoreset::io::pickle
