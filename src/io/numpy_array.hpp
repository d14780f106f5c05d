#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.hpp"
#include "io/text.hpp"

namespace wcoreset::io {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// An unsigned integer of up to 8 bytes.
[[nodiscard]] std::uint64_t little_endian(std::string_view bytes);
void append_little_endian(std::string& bytes, std::uint64_t value, std::size_t size);

/// The type of an array's elements.
class ElementType {
 public:
  /// @param descr as NumPy spells it, such as "<f4". @throws InputError for objects and records.
  explicit ElementType(std::string_view descr);

  [[nodiscard]] const std::string& descr() const { return descr_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_text() const { return kind_ == 'S' || kind_ == 'U'; }
  /// Appends the elements in `bytes`. @throws InputError unless they are real numbers.
  void read(std::string_view bytes, std::vector<double>& values, Slots* slots = nullptr) const;
  /// The same, row after row, for a matrix that is stored column after column.
  void read_columns(std::string_view bytes, std::size_t columns, std::vector<double>& values,
                    Slots* slots = nullptr) const;
  /// @throws InputError unless this is float32 or float64: less would change lengths.
  void append(double value, std::string& bytes) const;

 private:
  std::string descr_;
  char kind_ = 0;
  bool big_endian_ = false;
  std::size_t size_ = 0;
};

/// An array seen as rows along its first axis.
struct ArrayLayout {
  ElementType type;
  std::vector<std::uint64_t> row_shape;

  [[nodiscard]] std::size_t row_bytes() const;
  /// Such as "<f4 (N, 100, 2)".
  [[nodiscard]] std::string describe() const;
  /// The start of a `.npy` file. Its length does not depend on `rows`.
  [[nodiscard]] std::string header(std::uint64_t rows) const;
};

struct NpyHeader {
  ArrayLayout layout;
  std::uint64_t rows = 0;
  std::uint64_t data_offset = 0;
  bool fortran_order = false;  ///< the first axis varies fastest

  /// @throws InputError unless the whole file has that many bytes.
  void check_size(std::uint64_t size) const;
};

/// @param start the first bytes of a `.npy` file, as far as the end of its header or beyond.
[[nodiscard]] NpyHeader parse_npy_header(std::string_view start);

/// Reads the header of `.npy` bytes, and checks it against their `size`.
[[nodiscard]] NpyHeader read_npy_header(Bytes& bytes, std::uint64_t size);

}  // namespace wcoreset::io
