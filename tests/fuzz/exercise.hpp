#pragma once

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/io/format.hpp"

namespace wcoreset::fuzz {

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// A refusal is the one right way to fail; any other exception is a finding.
template <class Work>
bool accepted(const Work& work) {
  try {
    work();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// A path that is free, in a folder of this process.
inline std::filesystem::path scratch(const std::string& name) {
  static const std::filesystem::path folder = [] {
    auto path =
        std::filesystem::temp_directory_path() / ("wcoreset-fuzz-" + std::to_string(getpid()));
    std::filesystem::create_directories(path);
    return path;
  }();
  std::filesystem::remove_all(folder / name);
  return folder / name;
}

/// Scans in two ranges and decodes.
inline std::vector<Record> records_of(Source& source) {
  std::vector<Record> records;
  const auto visit = [&](Record&& record) {
    static_cast<void>(source.decode(record));
    records.push_back(std::move(record));
  };
  source.scan(0, source.extent() / 2, visit);
  source.scan(source.extent() / 2, source.extent(), visit);
  return records;
}

/// Reads bytes as a file. If they are accepted, the first instance is moved, and all are written
/// and must be read again with the same bytes.
inline void exercise(std::string_view bytes, const ReadOptions& options) {
  const std::filesystem::path input = scratch("input");
  io::OutputFile file(input);
  file.write(bytes);
  file.close();

  std::unique_ptr<Source> source;
  std::vector<Record> records;
  const auto read = [&] {
    source = std::move(open_sources({input}, options).front());
    records = records_of(*source);
  };
  if (!accepted(read)) return;
  const Format& format = source->format();
  accepted([&] {
    const Motion motion = Motion::identity(format.decode(records.at(0)).points.dimension());
    static_cast<void>(format.decode(format.moved(records.at(0), motion)));
  });

  const std::filesystem::path output = scratch("output" + format.extension());
  const std::unique_ptr<Writer> writer = format.writer(output);
  for (const Record& record : records) writer->write(record);
  writer->finish();
  const std::vector<Record> again = records_of(*open_sources({output}, options).front());
  bool same = again.size() == records.size();
  for (std::size_t i = 0; same && i < again.size(); ++i) same = again[i].bytes == records[i].bytes;
  if (!same) throw std::logic_error("the records changed on being written and read again");
}

}  // namespace wcoreset::fuzz
