#include "io/numpy_array.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "io/failure.hpp"
#include "io/limits.hpp"

namespace wcoreset::io {
namespace {

static_assert(std::endian::native == std::endian::little);

/// IEEE 754 binary16, for which C++20 has no type.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const auto exponent = static_cast<int>(bits >> 10U & 31U);
    const unsigned fraction = bits & 1023U;
    if (exponent == 31 && fraction != 0) return NAN;
    const double size = exponent == 31  ? HUGE_VAL
                        : exponent == 0 ? std::ldexp(fraction, -24)
                                        : std::ldexp(fraction + 1024, exponent - 25);
    return bits >> 15U == 0 ? size : -size;
  }
};

template <class Number>
void read_elements(std::string_view bytes, bool big_endian, std::span<double> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::array<char, sizeof(Number)> element{};
    std::memcpy(element.data(), &bytes[i * sizeof(Number)], sizeof(Number));
    if (big_endian) std::ranges::reverse(element);
    values[i] = static_cast<double>(std::bit_cast<Number>(element));
  }
}

template <class... Numbers>
bool read_by_size(std::size_t size, std::string_view bytes, bool big_endian,
                  std::span<double> values) {
  return ((size == sizeof(Numbers) && (read_elements<Numbers>(bytes, big_endian, values), true)) ||
          ...);
}

constexpr std::size_t longest_prefix = 12;

/// Where the header's dictionary starts and ends.
std::pair<std::size_t, std::size_t> dictionary_bounds(std::string_view start) {
  constexpr std::size_t longest_dictionary = 10'000;  // NumPy's own limit
  if (!start.starts_with(npy_magic)) refuse("this is not a NumPy array");
  if (start.size() < longest_prefix) refuse("the array's header is cut off");
  if (start[6] < 1 || start[6] > 3) {
    refuse("the array has format version {}; only 1 to 3 are read",
           little_endian(start.substr(6, 1)));
  }
  const std::size_t length_bytes = start[6] == 1 ? 2 : 4;
  const std::uint64_t length = little_endian(start.substr(8, length_bytes));
  if (length > longest_dictionary) refuse("the array's header claims {} bytes", length);
  return {8 + length_bytes, 8 + length_bytes + length};
}

/// What follows a key in the header's dictionary.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == dictionary.npos) refuse("the array's header lacks '{}'", key);
  return trimmed(dictionary.substr(colon + 1));
}

std::vector<std::uint64_t> read_shape(std::string_view text) {
  constexpr std::size_t most_axes = 32;
  if (!text.starts_with('(')) refuse("the array's header has no shape");
  std::string lengths(text.substr(1, text.find(')') - 1));
  std::ranges::replace(lengths, 'L', ' ');  // Python 2 wrote long integers as 100L
  Tokens tokens(lengths);
  std::vector<std::uint64_t> shape;
  while (!tokens.at_end() && shape.size() < most_axes) {
    shape.push_back(tokens.integer("the length of an axis", 0, std::int64_t{1} << 36U));
  }
  if (!tokens.at_end()) refuse("the array has more than {} axes", most_axes);
  if (shape.empty()) refuse("the array is a single value, not one row for each instance");
  return shape;
}

std::string shape_text(const std::string& rows, std::span<const std::uint64_t> row_shape) {
  std::string text = "(" + rows;
  for (const std::uint64_t length : row_shape) text += fmt::format(", {}", length);
  return text + (row_shape.empty() ? ",)" : ")");
}

}  // namespace

std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) {
    value = value << 8U | static_cast<unsigned char>(bytes[i]);
  }
  return value;
}

void append_little_endian(std::string& bytes, std::uint64_t value, std::size_t size) {
  bytes.append(std::bit_cast<std::array<char, 8>>(value).data(), size);
}

ElementType::ElementType(std::string_view descr) : descr_(descr) {
  if (descr.size() > 2 && std::string_view("<>|=").find(descr[0]) != descr.npos) {
    big_endian_ = descr[0] == '>';
    kind_ = descr[1];
    std::uint16_t count = 0;
    if (std::from_chars(&descr[2], descr.end(), count).ptr == descr.end()) size_ = count;
    if (kind_ == 'U') size_ *= 4;
  }
  if (size_ == 0 || std::string_view("fiubcSU").find(kind_) == descr.npos) {
    refuse("the array holds Python objects or records ({}); save it as plain numbers",
           excerpt(descr));
  }
}

void ElementType::read(std::string_view bytes, std::vector<double>& values, Slots* slots) const {
  const std::size_t count = bytes.size() / size_;
  if (values.size() + count > max_values) refuse("a row has more than {} numbers", max_values);
  values.resize(values.size() + count);
  const std::span<double> added = std::span(values).last(count);
  const bool known =
      (kind_ == 'f' && read_by_size<Half, float, double>(size_, bytes, big_endian_, added)) ||
      (kind_ == 'i' && read_by_size<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(
                           size_, bytes, big_endian_, added)) ||
      ((kind_ == 'u' || kind_ == 'b') &&
       read_by_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(size_, bytes,
                                                                               big_endian_, added));
  if (!known) refuse("values of type {} are not read; use float32, float64 or integers", descr_);
  for (std::size_t i = 0; slots != nullptr && i < count; ++i) {
    slots->coordinates.push_back(bytes.substr(i * size_, size_));
  }
}

void ElementType::read_columns(std::string_view bytes, std::size_t columns,
                               std::vector<double>& values, Slots* slots) const {
  const std::size_t count = bytes.size() / size_;
  if (columns == 0 || count % columns != 0) {
    refuse("{} numbers do not make {} columns", count, columns);
  }
  for (std::size_t k = 0, rows = count / columns; k < count; ++k) {
    read(bytes.substr((k % columns * rows + k / columns) * size_, size_), values, slots);
  }
}

void ElementType::append(double value, std::string& bytes) const {
  if (kind_ != 'f' || size_ < sizeof(float)) {
    refuse("an array of type {} cannot hold transformed values; save it as floats of 32 or 64 bits",
           descr_);
  }
  append_little_endian(bytes,
                       size_ == sizeof(float)
                           ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                           : std::bit_cast<std::uint64_t>(value),
                       size_);
  if (big_endian_) std::reverse(bytes.end() - static_cast<std::ptrdiff_t>(size_), bytes.end());
}

std::size_t ArrayLayout::row_bytes() const {
  std::size_t bytes = type.size();
  for (const std::uint64_t length : row_shape) {
    bytes *= length;
    if (bytes > max_record_bytes) {
      refuse("a row of the array {} is above the limit of {} MiB for one instance", describe(),
             max_record_bytes >> 20U);
    }
  }
  return bytes;
}

std::string ArrayLayout::describe() const {
  return fmt::format("{} {}", type.descr(), shape_text("N", row_shape));
}

std::string ArrayLayout::header(std::uint64_t rows) const {
  constexpr std::size_t prefix = npy_magic.size() + 4;
  constexpr std::size_t widest_count = 20;
  constexpr std::size_t alignment = 64;
  const std::string count = std::to_string(rows);
  std::string dictionary = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}",
                                       type.descr(), shape_text(count, row_shape));
  const std::size_t longest = prefix + dictionary.size() + widest_count - count.size();
  dictionary.resize((longest / alignment + 1) * alignment - prefix - 1, ' ');
  std::string bytes(npy_magic);
  append_little_endian(bytes, 1, 2);
  append_little_endian(bytes, dictionary.size() + 1, 2);
  return bytes + dictionary + '\n';
}

void NpyHeader::check_size(std::uint64_t size) const {
  const std::uint64_t needed = rows * layout.row_bytes();
  if (size - data_offset == needed) return;
  refuse("the array is {}: {} rows of {} need {} bytes, and there are {}",
         size - data_offset < needed ? "cut off" : "followed by other data", rows,
         layout.describe(), needed, size - data_offset);
}

NpyHeader parse_npy_header(std::string_view start) {
  const auto [first, last] = dictionary_bounds(start);
  if (last > start.size()) refuse("the array's header is cut off");
  const std::string_view dictionary = start.substr(first, last - first);
  const std::vector<std::uint64_t> shape = read_shape(value_of(dictionary, "shape"));
  const ElementType type(Tokens(value_of(dictionary, "descr")).word());
  const bool fortran_order = !value_of(dictionary, "fortran_order").starts_with("False");
  return {
      {type, {shape.begin() + 1, shape.end()}}, shape[0], last, fortran_order && shape.size() > 1};
}

NpyHeader read_npy_header(Bytes& bytes, std::uint64_t size) {
  const std::size_t length = dictionary_bounds(bytes.text(0, longest_prefix)).second;
  NpyHeader header = parse_npy_header(bytes.text(0, length));
  header.check_size(size);
  return header;
}

}  // namespace wcoreset::io
