#pragma once

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <string>
#include <vector>

#include "io/files.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/io/format.hpp"

namespace wcoreset::test {

using Paths = std::vector<std::filesystem::path>;
using Values = std::vector<double>;

struct Dataset {
  std::vector<std::unique_ptr<Source>> sources;
  std::vector<Record> records;
  std::vector<PointSet> points;

  [[nodiscard]] const Format& format() const { return sources.front()->format(); }
};

inline Values values_of(std::span<const double> values) { return {values.begin(), values.end()}; }

inline std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += piece;
  return text;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// A quarter turn and half a step along x: (x, y) goes to (0.5 - y, x).
inline Motion quarter_turn() { return {{0, 0}, {0, -1, 1, 0}, {0.5, 0}, 1}; }

/// A test with a folder of its own.
class FilesTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = (std::filesystem::temp_directory_path() / "wcoreset-XXXXXX").string();
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::filesystem::path put(const std::string& name, std::string_view bytes) {
    std::filesystem::create_directories((folder / name).parent_path());
    io::OutputFile file(folder / name);
    file.write(bytes);
    file.close();
    return folder / name;
  }

  std::filesystem::path put_gzip(const std::string& name, std::string_view bytes, int times = 1) {
    gzFile file = gzopen((folder / name).c_str(), "wb");
    gzwrite(file, bytes.data(), bytes.size());
    gzclose(file);
    std::string packed(std::filesystem::file_size(folder / name), '\0');
    std::FILE* raw = std::fopen((folder / name).c_str(), "rb");
    EXPECT_EQ(std::fread(packed.data(), 1, packed.size(), raw), packed.size());
    std::fclose(raw);
    return put(name, repeated(packed, times));
  }

  /// Scans each source in as many ranges.
  [[nodiscard]] Dataset read(const Paths& paths, std::uint64_t ranges = 1) const {
    Dataset data{open_sources(paths, options), {}, {}};
    for (const auto& source : data.sources) {
      for (std::uint64_t i = 0, extent = source->extent(); i < ranges; ++i) {
        source->scan(extent * i / ranges, extent * (i + 1) / ranges, [&](Record&& record) {
          data.points.push_back(source->decode(record).points);
          data.records.push_back(std::move(record));
        });
      }
    }
    return data;
  }

  /// The one instance of a file with these bytes.
  PointSet points(std::string_view bytes, const std::string& name = "in") {
    const Dataset data = read({put(name, bytes)});
    EXPECT_EQ(data.points.size(), 1);
    return data.points.at(0);
  }

  /// Writes records, and expects to read the same bytes back.
  std::filesystem::path write(const Dataset& data, const std::vector<Record>& records) {
    const auto path = folder / ("out" + std::to_string(++outputs_) + data.format().extension());
    const std::unique_ptr<Writer> writer = data.format().writer(path);
    for (const Record& record : records) writer->write(record);
    writer->finish();
    const auto content = [](const Record& record) { return record.name + record.bytes; };
    EXPECT_TRUE(std::ranges::is_permutation(records, read({path}).records, {}, content, content))
        << path;
    return path;
  }

  /// The first record after a quarter turn.
  Record turned(const std::filesystem::path& path) {
    const Dataset data = read({path});
    return data.format().moved(data.records.at(0), quarter_turn());
  }

  /// Expects an InputError that holds `message`, within a second and 1 GB.
  template <class Work>
  static void expect_failure(const Work& work, std::string_view message) {
    [[maybe_unused]] const std::clock_t start = std::clock();
    std::string found = "no error";
    try {
      static_cast<void>(work());
    } catch (const InputError& error) {
      found = error.what();
    }
    EXPECT_NE(found.find(message), std::string::npos) << found << "\nlacks: " << message;
#ifdef NDEBUG
    EXPECT_LT(std::clock() - start, CLOCKS_PER_SEC) << found;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    EXPECT_LT(usage.ru_maxrss, 900'000) << found;
#endif
  }

  void expect_refusal(const Paths& paths, std::string_view message) const {
    expect_failure([&] { return read(paths); }, message);
  }

  struct Broken {
    std::string bytes;
    std::string_view message;
  };
  void expect_refusals(const std::string& name, const std::vector<Broken>& cases) {
    for (const Broken& broken : cases) expect_refusal({put(name, broken.bytes)}, broken.message);
  }

  std::filesystem::path folder;
  ReadOptions options;

 private:
  int outputs_ = 0;
};

}  // namespace wcoreset::test
