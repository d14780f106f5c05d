#include "io/failure.hpp"
#include "io/file_dialect.hpp"
#include "io/formats/containers.hpp"
#include "io/line_format.hpp"
#include "io/line_sieve.hpp"
#include "io/numpy_array.hpp"
#include "wcoreset/io/point_sets.hpp"

namespace wcoreset {
namespace io {
namespace {

constexpr std::uint64_t rows_per_piece = 1U << 15U;
constexpr std::size_t widest_row = 5;

/// It is its own format, since nothing else is done with its records.
class ArrayCloud final : public Source, Format {
 public:
  ArrayCloud(std::unique_ptr<InputFile> file, NpyHeader header)
      : file_(std::move(file)), header_(std::move(header)) {}

  [[nodiscard]] const std::filesystem::path& path() const override { return file_->path(); }
  [[nodiscard]] const Format& format() const override { return *this; }
  [[nodiscard]] std::uint64_t extent() const override {
    return (header_.rows + rows_per_piece - 1) / rows_per_piece;
  }

  void scan(std::uint64_t begin, std::uint64_t end,
            const std::function<void(Record&&)>& visit) override {
    const std::size_t runs = header_.fortran_order ? dimension() : 1;
    const std::size_t row_bytes = header_.layout.row_bytes() / runs;
    for (std::uint64_t piece = begin; piece < std::min(end, extent()); ++piece) {
      const std::uint64_t first = piece * rows_per_piece;
      const std::size_t bytes = std::min(rows_per_piece, header_.rows - first) * row_bytes;
      Record record{.position = piece, .bytes = std::string(runs * bytes, '\0')};
      for (std::size_t run = 0; run < runs; ++run) {
        const std::uint64_t offset = header_.data_offset + (run * header_.rows + first) * row_bytes;
        if (file_->read(offset, std::span(record.bytes).subspan(run * bytes, bytes)) != bytes) {
          refuse("{}: the array is cut off", path().string());
        }
      }
      visit(std::move(record));
    }
  }

  [[nodiscard]] std::string locate(const Record& record) const override {
    return fmt::format("{}[{}:]", path().string(), record.position * rows_per_piece);
  }

 private:
  [[nodiscard]] std::size_t dimension() const { return header_.layout.row_shape[0]; }
  [[nodiscard]] std::string_view name() const override { return "npy"; }
  [[nodiscard]] std::string extension() const override { return ".npy"; }

  [[nodiscard]] Instance decode(const Record& record) const override {
    std::vector<double> coordinates;
    if (header_.fortran_order) {
      header_.layout.type.read_columns(record.bytes, dimension(), coordinates);
    } else {
      header_.layout.type.read(record.bytes, coordinates);
    }
    return {PointSet(std::move(coordinates), dimension()), {}};
  }

  [[nodiscard]] Record moved(const Record& /*record*/, const Motion& /*motion*/) const override {
    refuse("the pieces of a point cloud cannot be moved");
  }
  [[nodiscard]] std::unique_ptr<Writer> writer(
      const std::filesystem::path& /*path*/) const override {
    refuse("the pieces of a point cloud cannot be written");
  }

  std::unique_ptr<InputFile> file_;
  NpyHeader header_;
};

}  // namespace
}  // namespace io

std::unique_ptr<Source> open_point_cloud(const std::filesystem::path& path,
                                         const ReadOptions& options) {
  if (std::error_code error; !options.format.empty() || !is_regular_file(path, error)) return {};
  const auto is_point = [&](std::size_t columns) {
    return options.dimension == 0 ? columns >= 1 && columns <= io::widest_row
                                  : columns == options.dimension;
  };
  auto file = std::make_unique<io::InputFile>(path);
  const auto place = [&] { return path.string(); };
  const std::string start = at_place(place, [&] { return file->text(0, 1U << 16U); });
  if (start.starts_with(io::npy_magic)) {
    auto header = at_place(place, [&] { return io::read_npy_header(*file, file->size()); });
    const auto& shape = header.layout.row_shape;
    if (shape.size() != 1 || !is_point(shape[0])) return {};
    return std::make_unique<io::ArrayCloud>(std::move(file), std::move(header));
  }
  const std::string_view text = io::without_bom(start);
  if (io::dialect_by_content(text, options) != nullptr ||
      io::dialect_by_extension(path) != nullptr) {
    return {};
  }
  if (const auto header = io::csv_header(text)) {
    return header->instance ? nullptr : io::open_csv_of_one_set(path);
  }
  const auto first_row = io::count_tokens(io::first_data_line(text));
  if (first_row.words > 0 || !is_point(first_row.numbers)) return {};
  return io::open_lines(path, {.format = "tsp-lines", .dimension = first_row.numbers});
}

}  // namespace wcoreset
