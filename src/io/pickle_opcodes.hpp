#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/files.hpp"

namespace wcoreset::io::pickle {

/// The opcodes of protocols 2 to 5 that data needs, by the names of Python's `pickletools`.
enum class Op : unsigned char {
  proto = 0x80,
  frame = 0x95,
  stop = '.',
  mark = '(',
  pop = '0',
  pop_mark = '1',
  none = 'N',
  newtrue = 0x88,
  newfalse = 0x89,
  binint1 = 'K',
  binint2 = 'M',
  binint = 'J',
  long1 = 0x8a,
  binfloat = 'G',
  short_binunicode = 0x8c,
  binunicode = 'X',
  binunicode8 = 0x8d,
  short_binstring = 'U',
  binstring = 'T',
  short_binbytes = 'C',
  binbytes = 'B',
  binbytes8 = 0x8e,
  bytearray8 = 0x96,
  empty_list = ']',
  append = 'a',
  appends = 'e',
  empty_tuple = ')',
  tuple = 't',
  tuple1 = 0x85,
  tuple2 = 0x86,
  tuple3 = 0x87,
  empty_dict = '}',
  setitem = 's',
  setitems = 'u',
  empty_set = 0x8f,
  additems = 0x90,
  frozenset = 0x91,
  memoize = 0x94,
  binput = 'q',
  long_binput = 'r',
  binget = 'h',
  long_binget = 'j',
  global = 'c',
  stack_global = 0x93,
  reduce = 'R',
  newobj = 0x81,
  build = 'b',
};

struct Instruction {
  Op op;
  std::string_view argument;  ///< valid until the next instruction is read
};

/// The instructions of a pickle in memory, or of one that is read piece by piece.
class Instructions {
 public:
  explicit Instructions(std::string_view bytes) : window_(bytes) {}
  explicit Instructions(Bytes& bytes) : source_(&bytes) {}
  Instructions(const Instructions&) = delete;
  Instructions& operator=(const Instructions&) = delete;

  /// @throws InputError at the end of the bytes, or for an opcode that is not above.
  [[nodiscard]] Instruction next();
  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  [[nodiscard]] bool at_end() { return !has(1); }

 private:
  [[nodiscard]] bool has(std::uint64_t count) {
    return window_.size() >= count || read_more(count);
  }
  [[nodiscard]] bool read_more(std::uint64_t count);
  std::string_view take(std::uint64_t count);
  std::string_view take_two_lines();

  Bytes* source_ = nullptr;
  std::string buffer_;
  std::string_view window_;
  std::uint64_t offset_ = 0;
};

}  // namespace wcoreset::io::pickle
