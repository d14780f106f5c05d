// One NumPy array of the shape (instances, points, coordinates).

#include "io/array_source.hpp"
#include "io/failure.hpp"
#include "io/formats/containers.hpp"
#include "io/slotted_format.hpp"

namespace wcoreset::io {
namespace {

class NpyWriter final : public Writer {
 public:
  NpyWriter(const std::filesystem::path& path, ArrayLayout layout)
      : file_(path), layout_(std::move(layout)) {
    file_.write(layout_.header(0));
  }

  void write(const Record& record) override {
    file_.write(record.bytes);
    ++rows_;
  }

  void finish() override {
    file_.overwrite_start(layout_.header(rows_));
    file_.close();
  }

 private:
  OutputFile file_;
  ArrayLayout layout_;
  std::uint64_t rows_ = 0;
};

class Npy final : public SlottedFormat {
 public:
  Npy(const ArrayLayout& layout, const ReadOptions& options)
      : layout_(layout), options_(options), dimension_(point_dimension(layout, options)) {}

  [[nodiscard]] std::string_view name() const override { return "npy"; }
  [[nodiscard]] std::string extension() const override { return ".npy"; }
  [[nodiscard]] std::string layout() const override { return "npy " + layout_.describe(); }
  [[nodiscard]] std::unique_ptr<Writer> writer(const std::filesystem::path& path) const override {
    return npy_writer(path, layout_);
  }

 private:
  [[nodiscard]] Instance parse(std::string_view bytes, Slots* slots) const override {
    std::vector<double> coordinates;
    layout_.type.read(bytes, coordinates, slots);
    PointSet points(std::move(coordinates), dimension_);
    check_coordinate_columns(points, options_);
    return {std::move(points), {}};
  }

  void spell(double value, std::string_view /*slot*/, std::string& output) const override {
    layout_.type.append(value, output);
  }

  ArrayLayout layout_;
  ReadOptions options_;
  std::size_t dimension_;
};

}  // namespace

std::unique_ptr<Source> npy_source(const std::filesystem::path& path, StoredArray array,
                                   const ReadOptions& options) {
  auto format = std::make_unique<Npy>(array.header.layout, options);
  std::vector<StoredArray> arrays;
  arrays.push_back(std::move(array));
  return array_source(path, std::move(format), std::move(arrays));
}

std::unique_ptr<Source> open_npy(const std::filesystem::path& path, const ReadOptions& options) {
  return at_place([&] { return path.string(); },
                  [&] {
                    auto file = std::make_unique<InputFile>(path);
                    NpyHeader header = read_npy_header(*file, file->size());
                    return npy_source(path, {std::move(header), std::move(file)}, options);
                  });
}

std::unique_ptr<Writer> npy_writer(const std::filesystem::path& path, const ArrayLayout& layout) {
  return std::make_unique<NpyWriter>(path, layout);
}

}  // namespace wcoreset::io
