#include "wcoreset/io/generate.hpp"

#include <algorithm>

#include "io/failure.hpp"
#include "io/formats/containers.hpp"
#include "io/point_text.hpp"
#include "io/random_instances.hpp"
#include "io/slotted_format.hpp"
#include "wcoreset/core/parallel.hpp"

namespace wcoreset {
namespace io {
namespace {

template <class Numbers>
void append_list(std::string& line, const Numbers& numbers, char separator) {
  for (const auto number : numbers) {
    if constexpr (std::is_integral_v<decltype(number)>) {
      line += std::to_string(number);
    } else {
      append_number(line, number);
    }
    line += separator;
  }
}

std::string ended(std::string line) {
  line.back() = '\n';
  return line;
}

std::string tsp_line(const RandomInstance& instance) {
  return point_line(instance.coordinates, instance.coordinates.size() / instance.size);
}

std::string cvrp_line(const RandomInstance& instance) {
  std::string line = "depot,";
  append_list(line, std::span(instance.coordinates).first(2), ',');
  line += "customer,";
  append_list(line, std::span(instance.coordinates).subspan(2), ',');
  line += fmt::format("capacity,{}.0,demand,", instance.capacity);
  append_list(line, instance.demands, ',');
  return ended(std::move(line));
}

/// Unit weights give the number of nodes, for which a labelled line has its labels.
std::string mis_line(const RandomInstance& instance) {
  std::string line;
  for (const auto& [u, v] : instance.edges) append_list(line, std::array{u, v}, ' ');
  line += "weights ";
  append_list(line, std::vector<int>(instance.size, 1), ' ');
  return ended(std::move(line));
}

struct Output {
  std::unique_ptr<Writer> writer;
  std::function<std::string(const RandomInstance&)> encode;
};

/// One row of each array: the depot, the other points, the demands and the capacity.
std::string array_row(const RandomInstance& instance, const ElementType& type) {
  std::string row;
  for (const double value : instance.coordinates) type.append(value, row);
  for (const std::uint32_t demand : instance.demands) type.append(demand, row);
  if (instance.capacity != 0) type.append(instance.capacity, row);
  return row;
}

/// A `.npz` file has rl4co's members and its single precision.
Output array_output(const GenerateOptions& options, const std::filesystem::path& path,
                    bool zipped) {
  if (options.problem == "mis" || (options.problem == "cvrp" && !zipped)) {
    refuse("{} instances do not fit this file; write {}", options.problem,
           options.problem == "mis" ? ".txt" : ".txt or .npz");
  }
  if (options.min_points != options.max_points) {
    refuse("an array cannot hold instances of several sizes; write a .txt file");
  }
  const ElementType type(zipped ? "<f4" : "<f8");
  const auto encode = [type](const RandomInstance& instance) { return array_row(instance, type); };
  const ArrayLayout points{type, {options.max_points, options.dimension}};
  if (!zipped) return {npy_writer(path, points), encode};
  if (options.problem == "tsp") return {npz_writer(path, {{"locs", points}}), encode};
  return {npz_writer(path, {{"depot", {type, {2}}},
                            {"locs", points},
                            {"demand", {type, {options.max_points}}},
                            {"capacity", {type, {}}}}),
          encode};
}

Output open_output(const GenerateOptions& options, const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".npy" || extension == ".npz") {
    return array_output(options, path, extension == ".npz");
  }
  if (has_keyword(".gz .pkl .gpickle .csv .tsp .vrp", extension)) {
    refuse("generate writes .txt, .npy and .npz files, not {}", extension);
  }
  const auto encode = options.problem == "tsp"    ? tsp_line
                      : options.problem == "cvrp" ? cvrp_line
                                                  : mis_line;
  return {concatenating_writer(path), encode};
}

}  // namespace
}  // namespace io

void generate(const GenerateOptions& options, const std::filesystem::path& output) {
  constexpr double batch_values = 1 << 18;
  io::check_options(options);
  const io::Output target = io::open_output(options, output);
  const auto batch = static_cast<std::uint64_t>(batch_values / io::expected_values(options)) + 1;
  for (std::uint64_t first = 0; first < options.count; first += batch) {
    std::vector<Record> records(std::min(batch, options.count - first));
    parallel_for(records.size(), [&](std::size_t i) {
      records[i].bytes = target.encode(io::random_instance(options, first + i));
    });
    for (const Record& record : records) target.writer->write(record);
  }
  target.writer->finish();
}

}  // namespace wcoreset
