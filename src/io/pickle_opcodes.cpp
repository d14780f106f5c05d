#include "io/pickle_opcodes.hpp"

#include <algorithm>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/numpy_array.hpp"

namespace wcoreset::io::pickle {

Instruction Instructions::next() {
  const auto op = static_cast<Op>(take(1).front());
  switch (op) {
    using enum Op;
    case stop:
    case mark:
    case pop:
    case pop_mark:
    case none:
    case newtrue:
    case newfalse:
    case empty_list:
    case append:
    case appends:
    case empty_tuple:
    case tuple:
    case tuple1:
    case tuple2:
    case tuple3:
    case empty_dict:
    case setitem:
    case setitems:
    case empty_set:
    case additems:
    case frozenset:
    case memoize:
    case stack_global:
    case reduce:
    case newobj:
    case build:
      return {op, {}};
    case proto:
    case binint1:
    case binput:
    case binget:
      return {op, take(1)};
    case binint2:
      return {op, take(2)};
    case binint:
    case long_binput:
    case long_binget:
      return {op, take(4)};
    case frame:
    case binfloat:
      return {op, take(8)};
    case long1:
    case short_binunicode:
    case short_binstring:
    case short_binbytes:
      return {op, take(little_endian(take(1)))};
    case binunicode:
    case binstring:
    case binbytes:
      return {op, take(little_endian(take(4)))};
    case binunicode8:
    case binbytes8:
    case bytearray8:
      return {op, take(little_endian(take(8)))};
    case global:
      return {op, take_two_lines()};
  }
  refuse(
      "byte {} holds the opcode 0x{:02x}, which plain data in pickle protocols 2 to 5 does not use",
      offset_ - 1, static_cast<unsigned>(op));
}

bool Instructions::read_more(std::uint64_t count) {
  constexpr std::uint64_t block_bytes = 1U << 16U;
  if (count > max_record_bytes) {
    refuse("the pickle claims a string of {} bytes; the limit is {} MiB", count,
           max_record_bytes >> 20U);
  }
  if (source_ == nullptr) return false;
  std::string joined(window_);
  joined += source_->text(offset_ + window_.size(), std::max(count, block_bytes));
  buffer_ = std::move(joined);
  window_ = buffer_;
  return window_.size() >= count;
}

std::string_view Instructions::take(std::uint64_t count) {
  if (!has(count)) refuse("the pickle is cut off after byte {}", offset_);
  const std::string_view taken = window_.substr(0, count);
  window_.remove_prefix(count);
  offset_ += count;
  return taken;
}

std::string_view Instructions::take_two_lines() {
  constexpr std::size_t longest = 1000;
  std::size_t length = 0;
  for (int lines = 0; lines < 2 && has(++length);) {
    if (length > longest) refuse("the name of a class at byte {} does not end", offset_);
    lines += window_[length - 1] == '\n' ? 1 : 0;
  }
  return take(length);
}

}  // namespace wcoreset::io::pickle
