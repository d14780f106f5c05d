#include "io/array_source.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "io/cvrp.hpp"
#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/slotted_format.hpp"

namespace wcoreset::io {
namespace {

/// Where the element that is number `k` in C order lies in Fortran order.
std::size_t fortran_place(std::size_t k, std::span<const std::uint64_t> shape) {
  std::size_t place = 0;
  for (std::size_t axis = shape.size(); axis-- > 0; k /= shape[axis]) {
    place = place * shape[axis] + k % shape[axis];
  }
  return place;
}

/// Rows of an array in Fortran order. Each is spread over all its bytes, so those stay in memory.
class FortranRows {
 public:
  explicit FortranRows(StoredArray& array)
      : header_(array.header), data_(header_.rows * header_.layout.row_bytes(), '\0') {
    if (array.bytes->read(header_.data_offset, data_) != data_.size())
      refuse("the array is cut off");
  }

  [[nodiscard]] std::string in_c_order(std::uint64_t first, std::size_t count) const {
    const std::size_t size = header_.layout.type.size();
    const std::size_t row_bytes = header_.layout.row_bytes();
    std::string block(count * row_bytes, '\0');
    for (std::size_t k = 0; k < row_bytes / size; ++k) {
      const std::size_t start = fortran_place(k, header_.layout.row_shape) * header_.rows + first;
      for (std::size_t i = 0; i < count; ++i) {
        data_.copy(&block[i * row_bytes + k * size], size, (start + i) * size);
      }
    }
    return block;
  }

 private:
  NpyHeader header_;
  std::string data_;
};

void check_fortran_size(const NpyHeader& header) {
  if (header.fortran_order && header.rows * header.layout.row_bytes() > max_fortran_bytes) {
    refuse("an array in Fortran order may have {} GiB; save numpy.ascontiguousarray(array) instead",
           max_fortran_bytes >> 30U);
  }
}

class ArraySource final : public Source {
 public:
  ArraySource(std::filesystem::path path, std::unique_ptr<Format> format,
              std::vector<StoredArray> arrays)
      : path_(std::move(path)), format_(std::move(format)), arrays_(std::move(arrays)) {
    for (const StoredArray& array : arrays_) {
      check_fortran_size(array.header);
      record_bytes_ += array.header.layout.row_bytes();
    }
    if (arrays_.front().header.rows == 0 || record_bytes_ == 0) refuse("the array is empty");
    check_record_size(record_bytes_);
    rest();
  }

  [[nodiscard]] const std::filesystem::path& path() const override { return path_; }
  [[nodiscard]] const Format& format() const override { return *format_; }
  [[nodiscard]] std::uint64_t extent() const override { return arrays_.front().header.rows; }

  void scan(std::uint64_t begin, std::uint64_t end,
            const std::function<void(Record&&)>& visit) override {
    constexpr std::size_t block_bytes = 1U << 16U;
    const std::uint64_t block_rows = block_bytes / record_bytes_ + 1;
    end = std::min(end, extent());
    for (; begin < end; begin += block_rows) {
      const std::size_t count = std::min(block_rows, end - begin);
      auto records = at_place([&] { return path_.string(); }, [&] { return read(begin, count); });
      for (Record& record : records) visit(std::move(record));
    }
    rest();
  }

  [[nodiscard]] std::string locate(const Record& record) const override {
    return fmt::format("{}[{}]", path_.string(), record.position);
  }

 private:
  void rest() {
    for (const StoredArray& array : arrays_) array.bytes->rest();
  }

  std::string rows_of(StoredArray& array, std::uint64_t first, std::size_t count) {
    if (array.header.fortran_order) {
      return loaded_.try_emplace(&array, array).first->second.in_c_order(first, count);
    }
    const std::size_t row_bytes = array.header.layout.row_bytes();
    return array.bytes->text(array.header.data_offset + first * row_bytes, count * row_bytes);
  }

  std::vector<Record> read(std::uint64_t first, std::size_t count) {
    std::vector<Record> records(count);
    for (StoredArray& array : arrays_) {
      const std::size_t row_bytes = array.header.layout.row_bytes();
      const std::string block = rows_of(array, first, count);
      if (block.size() != count * row_bytes) refuse("the array is cut off");
      for (std::size_t i = 0; i < count; ++i) {
        records[i].position = first + i;
        records[i].bytes.reserve(record_bytes_);
        records[i].bytes.append(block, i * row_bytes, row_bytes);
      }
    }
    return records;
  }

  std::filesystem::path path_;
  std::unique_ptr<Format> format_;
  std::vector<StoredArray> arrays_;
  std::map<const StoredArray*, FortranRows> loaded_;
  std::size_t record_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Source> array_source(const std::filesystem::path& path,
                                     std::unique_ptr<Format> format,
                                     std::vector<StoredArray> arrays) {
  return std::make_unique<ArraySource>(path, std::move(format), std::move(arrays));
}

std::size_t point_dimension(const ArrayLayout& layout, const ReadOptions& options) {
  const std::vector<std::uint64_t>& shape = layout.row_shape;
  if (shape.size() == 1 && options.dimension != 0) return options.dimension;
  if (shape.size() != 2) {
    refuse("the array is {}, not (instances, points, coordinates){}", layout.describe(),
           shape.size() == 1 ? "; if each row is an instance, give --dimension" : "");
  }
  if (shape[0] == shape[1] && shape[1] > 3 && shape[1] != options.dimension) {
    refuse("the array {} seems to hold matrices; if these are points, give --dimension {}",
           layout.describe(), shape[1]);
  }
  constexpr std::size_t min_transposed_points = 6;
  if (!options.skip_input_checks && (shape[0] == 2 || shape[0] == 3) &&
      shape[1] >= min_transposed_points && shape[1] != options.dimension) {
    refuse(
        "the axes of the array {} seem to be (instances, coordinates, points); save "
        "array.swapaxes(1, 2), or give --dimension {} if the last axis holds coordinates",
        layout.describe(), shape[1]);
  }
  return shape[1];
}

void check_coordinate_columns(const PointSet& points, const ReadOptions& options) {
  constexpr std::size_t min_points = 5;
  if (options.skip_input_checks || options.dimension != 0 || points.dimension() < 3 ||
      points.size() < min_points) {
    return;
  }
  // Training instances have fractional coordinates in [0, 1], and demands are integers.
  std::size_t unit_column_count = 0;
  std::optional<std::size_t> integer_column;
  std::vector<double> column(points.size());
  for (std::size_t axis = 0; axis < points.dimension(); ++axis) {
    for (std::size_t i = 0; i < column.size(); ++i) column[i] = points.point(i)[axis];
    const auto [min, max] = std::ranges::minmax(column);
    if (min >= 0 && are_fractions(column)) {
      ++unit_column_count;
    } else if (max > 1 && min < max &&
               std::ranges::all_of(column, [](double x) { return x == std::floor(x); })) {
      integer_column = axis;
    }
  }
  if (integer_column && unit_column_count >= 2) {
    refuse(
        "column {} holds integers beside coordinates in [0, 1], so it may be demands; save an "
        ".npz file with 'locs', 'demand' and 'capacity', or give --dimension {} if all columns "
        "are coordinates",
        *integer_column, points.dimension());
  }
}

}  // namespace wcoreset::io
