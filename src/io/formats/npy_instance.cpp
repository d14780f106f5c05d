// One instance as a NumPy array of the shape (points, coordinates).

#include <algorithm>

#include "io/array_source.hpp"
#include "io/failure.hpp"
#include "io/file_dialect.hpp"
#include "io/numpy_array.hpp"

namespace wcoreset::io {
namespace {

bool recognises(std::string_view start, const ReadOptions& options) {
  if (!start.starts_with(npy_magic)) return false;
  const std::vector<std::uint64_t> shape = parse_npy_header(start).layout.row_shape;
  return shape.size() == 1 &&
         (options.dimension == 0 ? shape[0] <= 3 : shape[0] == options.dimension);
}

Instance parse(std::string_view bytes, const ReadOptions& options, Slots* slots) {
  const NpyHeader header = parse_npy_header(bytes);
  header.check_size(bytes.size());
  if (header.layout.row_shape.size() != 1) {
    refuse("the array is {}, not (points, coordinates)", header.layout.describe());
  }
  std::vector<double> coordinates;
  const std::string_view data = bytes.substr(header.data_offset);
  const std::size_t dimension = header.layout.row_shape[0];
  if (header.fortran_order) {
    header.layout.type.read_columns(data, dimension, coordinates, slots);
  } else {
    header.layout.type.read(data, coordinates, slots);
  }
  PointSet points(std::move(coordinates), dimension);
  check_coordinate_columns(points, options);
  return {std::move(points), {}};
}

void spell(double value, std::string_view bytes, std::string& output) {
  parse_npy_header(bytes).layout.type.append(value, output);
}

}  // namespace

constinit const FileDialect npy_instance_files{
    "npy-instance", "arrays of one instance each", "", recognises, parse, spell};

}  // namespace wcoreset::io
