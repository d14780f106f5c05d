#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "io/failure.hpp"
#include "io/formats/containers.hpp"
#include "io/point_text.hpp"
#include "wcoreset/io/point_sets.hpp"

namespace wcoreset {
namespace io {
namespace {

void write_array(const std::filesystem::path& path, std::span<const PointSet> sets, bool zipped,
                 bool alone) {
  const std::size_t d = sets.front().dimension();
  const std::size_t size = std::ranges::max(sets, {}, &PointSet::size).size();
  ArrayLayout layout{ElementType("<f8"), {size, d}};
  if (alone) layout.row_shape = {d};
  const auto writer = zipped ? npz_writer(path, {{"locs", layout}}) : npy_writer(path, layout);
  for (const PointSet& points : sets) {
    Record row;
    for (std::size_t i = 0; i < size; ++i) {
      for (const double value : points.point(std::min(i, points.size() - 1))) {
        layout.type.append(value, row.bytes);
      }
      if (alone || i + 1 == size) writer->write(std::exchange(row, {}));
    }
  }
  writer->finish();
}

/// Each point on a line, after `name` or else after its number from 1.
std::string rows_of(const PointSet& points, const std::string& name, const char* separator) {
  std::string text;
  for (std::size_t i = 0; i < points.size(); ++i) {
    text += fmt::format("{}{}{}\n", name.empty() ? std::to_string(i + 1) : name, separator,
                        fmt::join(points.point(i), separator));
  }
  return text;
}

std::string tsplib_text(std::span<const PointSet> sets) {
  const PointSet& points = sets.front();
  return fmt::format(
      "NAME : points\nTYPE : TSP\nDIMENSION : {}\nEDGE_WEIGHT_TYPE : EUC_{}D\n"
      "NODE_COORD_SECTION\n{}EOF\n",
      points.size(), points.dimension(), rows_of(points, "", " "));
}

}  // namespace

std::string point_line(std::span<const double> coordinates, std::size_t dimension) {
  std::string line;
  for (const double value : coordinates) {
    append_number(line, value);
    line += ' ';
  }
  if (dimension != 2) line += fmt::format("# dimension {} ", dimension);
  line.back() = '\n';
  return line;
}

std::string point_table_header(std::size_t dimension) {
  std::string header = "instance";
  for (std::size_t k = 1; k <= dimension; ++k) header += fmt::format(",x{}", k);
  return header;
}

}  // namespace io

PointSetWriter::PointSetWriter(const std::filesystem::path& name, bool alone)
    : extension_(name.has_extension() ? io::lower_case(name.extension().string()) : ".txt"),
      alone_(alone) {
  if (!io::has_keyword(".txt .csv .npy .npz .tsp", extension_)) {
    io::refuse("points are written as .txt, .csv, .npy, .npz or .tsp, not {}", extension_);
  }
}

void PointSetWriter::check_compatible(const PointSet& first, const PointSet& other,
                                      std::size_t set_count) const {
  if (extension_ != ".txt" && first.dimension() != other.dimension()) {
    io::refuse("sets of several dimensions do not fit one {} file; write .txt", extension_);
  }
  if (extension_ == ".tsp" && (set_count > 1 || first.dimension() < 2 || first.dimension() > 3)) {
    io::refuse("a .tsp file holds one set in 2 or 3 dimensions; write .txt, .csv, .npy or .npz");
  }
}

void PointSetWriter::write(const std::filesystem::path& path,
                           std::span<const PointSet> sets) const {
  const std::size_t d = sets.front().dimension();
  for (const PointSet& points : sets) check_compatible(sets.front(), points, sets.size());
  if (extension_ == ".npy" || extension_ == ".npz") {
    return io::write_array(path, sets, extension_ == ".npz", alone_ && extension_ == ".npy");
  }
  io::OutputFile file(path);
  if (extension_ == ".tsp") file.write(io::tsplib_text(sets));
  if (extension_ == ".csv") file.write(io::point_table_header(d) + '\n');
  for (std::size_t k = 0; k < sets.size() && extension_ != ".tsp"; ++k) {
    file.write(extension_ == ".csv" ? io::rows_of(sets[k], std::to_string(k), ",")
                                    : io::point_line(sets[k].coordinates(), sets[k].dimension()));
  }
  file.close();
}

}  // namespace wcoreset
