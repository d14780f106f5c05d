#include "io/pickle_values.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/numpy_array.hpp"

namespace wcoreset::io::pickle {
namespace {

constexpr std::size_t deepest = 16;

std::string dotted(std::string_view name) {
  std::string text(trimmed(name.substr(0, 200)));
  std::ranges::replace(text, '\n', '.');
  return text;
}

/// The name of one of the parts that NumPy pickles are made of; empty for any other.
std::string_view numpy_part(std::string_view name) {
  const std::string_view module = take_line(name);
  constexpr std::array<std::string_view, 5> modules{"numpy", "numpy.core.multiarray",
                                                    "numpy._core.multiarray", "numpy.core.numeric",
                                                    "numpy._core.numeric"};
  constexpr std::array<std::string_view, 5> parts{"scalar\n", "dtype\n", "ndarray\n",
                                                  "_reconstruct\n", "_frombuffer\n"};
  const bool known = std::ranges::count(modules, module) > 0 && std::ranges::count(parts, name) > 0;
  return known ? trimmed(name) : std::string_view();
}

Value item(const Machine& machine, Value value, std::size_t index) {
  const std::span<const Value> items = machine.items(value);
  return index < items.size() ? items[index] : Value{};
}

/// A NumPy array or scalar.
struct Array {
  ElementType type;
  Value data;
  std::size_t last_axis;
  bool by_columns;
};

std::optional<Array> as_array(const Machine& machine, Value value) {
  if (value.kind != Kind::call) return std::nullopt;
  const std::string_view maker = numpy_part(machine.text(item(machine, value, 0)));
  const auto argument = [&](std::size_t i) { return item(machine, item(machine, value, 1), i); };
  const auto state = [&](std::size_t i) { return item(machine, item(machine, value, 2), i); };
  const auto array = [&](Value dtype, Value data, Value shape, bool c_order) {
    const std::span<const Value> axes = machine.items(shape);
    if (!c_order && axes.size() > 2) {
      refuse(
          "an array has its axes in another order; pickle numpy.ascontiguousarray(array) instead");
    }
    const std::string descr =
        fmt::format("{}{}", machine.text(item(machine, item(machine, dtype, 2), 1)).substr(0, 1),
                    machine.text(item(machine, item(machine, dtype, 1), 0)).substr(0, 8));
    return Array{ElementType(descr), data, axes.empty() ? 0 : axes.back().payload,
                 !c_order && axes.size() == 2};
  };
  if (maker == "scalar") return array(argument(0), argument(1), {}, true);
  if (maker == "_reconstruct") return array(state(2), state(4), state(1), state(3).payload == 0);
  if (maker != "_frombuffer") return std::nullopt;
  return array(argument(1), argument(0), argument(2), machine.text(argument(3)) == "C");
}

void put(std::string& output, Op op) { output += static_cast<char>(op); }

void put(std::string& output, Op op, std::uint64_t argument, std::size_t size) {
  put(output, op);
  append_little_endian(output, argument, size);
}

void put_real(std::string& output, std::uint64_t bits) {
  put(output, Op::binfloat, __builtin_bswap64(bits), 8);
}

class Encoder {
 public:
  Encoder(const Machine& machine, std::size_t most_bytes, std::string& output)
      : machine_(machine), most_bytes_(most_bytes), output_(output) {}

  void write(Value value, std::size_t depth) {
    if (depth > deepest) refuse("the pickle is nested more than {} deep", deepest);
    if (output_.size() > most_bytes_)
      refuse("an object expands to more than {} bytes", most_bytes_);
    switch (value.kind) {
      using enum Kind;
      case none:
        return put(output_, Op::none);
      case boolean:
        return put(output_, value.payload == 0 ? Op::newfalse : Op::newtrue);
      case integer:
        return write_integer(value.payload);
      case real:
        return put_real(output_, value.payload);
      case text:
        return write_string(Op::binunicode, 4, value);
      case old_string:
        return write_string(Op::binstring, 4, value);
      case bytes:
        return write_string(Op::binbytes, 4, value);
      case bytearray:
        return write_string(Op::bytearray8, 8, value);
      case name:
        return write_name(machine_.text(value));
      case list:
        put(output_, Op::empty_list);
        return write_items(value, Op::appends, depth);
      case dict:
        put(output_, Op::empty_dict);
        return write_items(value, Op::setitems, depth);
      case set:
        return write_items(value, Op::frozenset, depth);
      case tuple:
        return write_items(value, Op::tuple, depth);
      case call:
        return write_call(machine_.items(value), depth);
    }
  }

 private:
  void write_integer(std::uint64_t bits) {
    if (bits <= UINT8_MAX) return put(output_, Op::binint1, bits, 1);
    if (bits <= INT32_MAX) return put(output_, Op::binint, bits, 4);
    put(output_, Op::long1, 8, 1);
    append_little_endian(output_, bits, 8);
  }

  void write_string(Op op, std::size_t length_bytes, Value value) {
    put(output_, op, machine_.text(value).size(), length_bytes);
    output_ += machine_.text(value);
  }

  void write_name(std::string_view name) {
    if (name.starts_with("ml4co_kit")) {
      refuse("the pickle holds ML4CO-Kit's own objects; export them with its to_txt");
    }
    if (name.starts_with("_codecs\n")) refuse("arrays need pickle protocol 3 or later");
    if (numpy_part(name).empty()) {
      refuse("the pickle refers to {}; only lists, numbers and NumPy arrays are read",
             excerpt(dotted(name)));
    }
    put(output_, Op::global);
    output_ += name;
  }

  void write_items(Value value, Op closing, std::size_t depth) {
    put(output_, Op::mark);
    for (const Value part : machine_.items(value)) write(part, depth + 1);
    put(output_, closing);
  }

  void write_call(std::span<const Value> parts, std::size_t depth) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      write(parts[i], depth + 1);
      if (i > 0) put(output_, i == 1 ? Op::reduce : Op::build);
    }
  }

  const Machine& machine_;
  std::size_t most_bytes_;
  std::string& output_;
};

}  // namespace

std::string callee(const Machine& machine, Value value) {
  return value.kind == Kind::call ? dotted(machine.text(item(machine, value, 0))) : "";
}

std::optional<double> number(const Machine& machine, Value value) {
  const std::optional<Array> array = as_array(machine, value);
  if (!array) return plain_number(value);
  if (machine.text(array->data).size() != array->type.size()) return std::nullopt;
  std::vector<double> values;
  array->type.read(machine.text(array->data), values);
  return values.front();
}

std::size_t Numbers::add(const Machine& machine, Value value, std::size_t depth) {
  if (const std::optional<double> plain = plain_number(value)) {
    values.push_back(*plain);
    if (slots != nullptr) slots->coordinates.push_back(pickled.substr(value.offset, value.length));
    return 0;
  }
  if (const std::optional<Array> array = as_array(machine, value)) {
    const ElementType& type = array->type;
    if (slots != nullptr && type.descr() != "<f4" && type.descr() != "<f8") {
      refuse(
          "an array of type {} cannot hold moved coordinates; save it as floats of 32 or 64 bits",
          type.descr());
    }
    const auto data = pickled.substr(array->data.offset, machine.text(array->data).size());
    if (array->by_columns) {
      type.read_columns(data, array->last_axis, values, slots);
    } else {
      type.read(data, values, slots);
    }
    return array->last_axis;
  }
  if ((value.kind != Kind::list && value.kind != Kind::tuple) || depth > 1) {
    refuse("the instance is neither a list of points nor (depot, customers, demands, capacity)");
  }
  const std::span<const Value> parts = machine.items(value);
  std::size_t width = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t own = add(machine, parts[i], depth + 1);
    if (i > 0 && own != width) refuse("point {} has {} coordinates, not {}", i + 1, own, width);
    width = own;
  }
  return width == 0 ? parts.size() : width;
}

void spell_number(double value, std::string_view slot, std::string& output) {
  // The instructions that `encode` writes for numbers take 1, 2, 5, 9 or 10 bytes.
  if (slot.size() == sizeof(float)) return ElementType("<f4").append(value, output);
  if (slot.size() == sizeof(double)) return ElementType("<f8").append(value, output);
  put_real(output, std::bit_cast<std::uint64_t>(value));
}

void encode(const Machine& machine, Value value, std::size_t most_bytes, std::string& output) {
  Encoder(machine, most_bytes, output).write(value, 0);
}

}  // namespace wcoreset::io::pickle
