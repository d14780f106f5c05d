#include "wcoreset/io/memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "io/array_source.hpp"
#include "io/formats/containers.hpp"
#include "io/point_text.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/io/line_stream.hpp"

namespace wcoreset {
namespace io {
namespace {

const char* const place = "instances";

class MemoryBytes final : public Bytes {
 public:
  explicit MemoryBytes(std::string_view data) : data_(data) {}
  [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> buffer) override {
    return data_.copy(buffer.data(), buffer.size(), offset);
  }
  void rest() override {}

 private:
  std::string_view data_;
};

/// Makes each record when it is scanned.
class MemorySource final : public Source {
 public:
  MemorySource(std::unique_ptr<Format> format, std::size_t count,
               std::function<std::string(std::size_t)> bytes_of)
      : format_(std::move(format)), count_(count), bytes_of_(std::move(bytes_of)) {}

  [[nodiscard]] const std::filesystem::path& path() const override { return path_; }
  [[nodiscard]] const Format& format() const override { return *format_; }
  [[nodiscard]] std::uint64_t extent() const override { return count_; }
  void scan(std::uint64_t begin, std::uint64_t end,
            const std::function<void(Record&&)>& visit) override {
    for (std::uint64_t k = begin; k < std::min(end, count_); ++k)
      visit({.position = k, .bytes = bytes_of_(k)});
  }
  [[nodiscard]] std::string locate(const Record& record) const override {
    return fmt::format("{}[{}]", place, record.position);
  }

 private:
  std::filesystem::path path_ = place;
  std::unique_ptr<Format> format_;
  std::uint64_t count_;
  std::function<std::string(std::size_t)> bytes_of_;
};

/// A record of points holds, for each, its coordinates and then its mass, as doubles.
std::vector<double> values_of(const Record& record) {
  std::vector<double> values(record.bytes.size() / sizeof(double));
  std::ranges::copy(record.bytes, reinterpret_cast<char*>(values.data()));
  return values;
}

class TableWriter final : public Writer {
 public:
  TableWriter(const std::filesystem::path& path, std::size_t dimension)
      : file_(path), width_(dimension + 1) {
    file_.write(point_table_header(dimension) + ",mass\n");
  }

  void write(const Record& record) override {
    const auto values = values_of(record);
    for (std::size_t at = 0; at < values.size(); ++at) {
      file_.write(fmt::format("{},{}{}", at % width_ == 0 ? record.name : "", values[at],
                              (at + 1) % width_ == 0 ? "\n" : ""));
    }
  }
  void finish() override { file_.close(); }

 private:
  OutputFile file_;
  std::size_t width_;
};

class Points final : public Format {
 public:
  explicit Points(std::size_t dimension) : dimension_(dimension) {}

  [[nodiscard]] std::string_view name() const override { return "csv"; }
  [[nodiscard]] std::string extension() const override { return ".points.csv"; }
  [[nodiscard]] std::string layout() const override {
    return fmt::format("point sets in {} dimensions", dimension_);
  }

  [[nodiscard]] Instance decode(const Record& record) const override {
    std::vector<double> coordinates;
    std::vector<double> masses;
    const auto values = values_of(record);
    for (std::size_t at = 0; at < values.size(); ++at) {
      (at % (dimension_ + 1) < dimension_ ? coordinates : masses).push_back(values[at]);
    }
    return {PointSet(std::move(coordinates), dimension_, std::move(masses)), {}};
  }

  [[nodiscard]] Record moved(const Record& record, const Motion& motion) const override {
    const PointSet points = decode(record).points;
    Record result = record;
    result.bytes = bytes_of({motion.apply(points.coordinates()), points.masses()}, dimension_);
    return result;
  }

  [[nodiscard]] std::unique_ptr<Writer> writer(const std::filesystem::path& path) const override {
    return std::make_unique<TableWriter>(path, dimension_);
  }

  static std::string bytes_of(const PointsView& points, std::size_t dimension) {
    std::vector<double> values;
    for (std::size_t i = 0; i < points.coordinates.size() / dimension; ++i) {
      std::ranges::copy(points.coordinates.subspan(i * dimension, dimension),
                        std::back_inserter(values));
      values.push_back(points.masses.empty() ? 1 : points.masses[i]);
    }
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)};
  }

 private:
  std::size_t dimension_;
};

/// The weights are always there, since only they tell of isolated nodes.
std::string line_of(const Graph& graph) {
  std::string line;
  for (const std::uint32_t node : graph.edge_ends) line.append(std::to_string(node)) += ' ';
  line += "weights";
  for (std::size_t node = 0; node < graph.node_count; ++node) {
    line += graph.masses.empty() ? " 1" : fmt::format(" {}", graph.masses[node]);
  }
  return line + '\n';
}

}  // namespace
}  // namespace io

std::unique_ptr<Source> array_in_memory(std::string_view data, std::string_view type,
                                        std::span<const std::uint64_t> shape,
                                        const ReadOptions& options) {
  io::NpyHeader header{{io::ElementType(type), {shape.begin() + 1, shape.end()}}, shape.front()};
  return io::npy_source(io::place, {std::move(header), std::make_unique<io::MemoryBytes>(data)},
                        options);
}

std::unique_ptr<Source> point_sets_in_memory(std::vector<PointsView> sets, std::size_t dimension) {
  const std::size_t count = sets.size();
  return std::make_unique<io::MemorySource>(std::make_unique<io::Points>(dimension), count,
                                            [sets = std::move(sets), dimension](std::size_t k) {
                                              return io::Points::bytes_of(sets[k], dimension);
                                            });
}

std::unique_ptr<Source> graphs_in_memory(std::vector<Graph> graphs, ReadOptions options) {
  options.format = "mis-lines";
  const std::size_t count = graphs.size();
  return std::make_unique<io::MemorySource>(
      line_format(io::line_of({.node_count = 1}), options), count,
      [graphs = std::move(graphs)](std::size_t k) { return io::line_of(graphs[k]); });
}

}  // namespace wcoreset
