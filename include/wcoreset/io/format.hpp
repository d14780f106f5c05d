#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "wcoreset/core/motion.hpp"
#include "wcoreset/core/point_set.hpp"
#include "wcoreset/core/record.hpp"

namespace wcoreset {

/// How records become point sets. Results store these, so that later commands read alike.
struct ReadOptions {
  std::string format;                   ///< empty: recognise it by content
  std::size_t dimension = 0;            ///< of points whose file does not tell; 0: the plane
  std::string embedding = "mds";        ///< for graphs and distance matrices
  std::size_t embedding_dimension = 3;  ///< likewise
  std::string labels = {};              ///< a directory of sidecar files, searched first
};

struct Instance {
  PointSet points;
  /// Set if the points are an embedding: the relative error of its distances.
  std::optional<double> distortion;
};

struct SidecarReport {
  std::size_t copied_count = 0;
  /// "PATH: CAUSE" for each sidecar file that was not copied, since it may be another instance's.
  std::vector<std::string> skip_reasons;
};

/// Writes records, in the order given, as one file or folder that the input's own readers accept.
class Writer {
 public:
  virtual ~Writer() = default;
  virtual void write(const Record& record) = 0;
  /// Writes `record`, which `Format::moved` made of `original`, with the sidecar files of
  /// `original`.
  virtual void write_transformed(const Record& record, const Record& /*original*/) {
    write(record);
  }
  /// Completes the output. @throws std::runtime_error if any write failed.
  virtual void finish() = 0;
  /// Returns nothing if the format has no sidecar files.
  [[nodiscard]] virtual std::optional<SidecarReport> get_sidecar_report() const { return {}; }
};

/// The meaning of a record's bytes. All members may be called from several threads.
class Format {
 public:
  virtual ~Format() = default;

  /// The name that `--format` takes.
  [[nodiscard]] virtual std::string_view name() const = 0;
  /// Of the output, with its dot, such as ".txt"; empty if the output is a folder.
  [[nodiscard]] virtual std::string extension() const = 0;
  /// What the records of one output must have in common, in words, such as an array's shape.
  [[nodiscard]] virtual std::string layout() const { return std::string(name()); }

  /// @throws InputError with the cause; `Source::decode` adds the place.
  [[nodiscard]] virtual Instance decode(const Record& record) const = 0;
  /// The record with its coordinates moved and everything else as it was.
  /// @throws InputError if it has no coordinates that may move.
  [[nodiscard]] virtual Record moved(const Record& record, const Motion& motion) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Writer> writer(const std::filesystem::path& path) const = 0;
  /// Reads the records' sidecar files into memory, so that this format's writers can copy them even
  /// if the input is later deleted or changed, or the working directory changes.
  virtual SidecarReport retain_sidecars(std::span<const Record> /*records*/) const { return {}; }
};

/// Records that can be read in pieces: a file of many instances, or many files of one each.
class Source {
 public:
  virtual ~Source() = default;

  [[nodiscard]] virtual const std::filesystem::path& path() const = 0;
  [[nodiscard]] virtual const Format& format() const = 0;

  /// Every record has a position below this; positions rise in input order and may have gaps.
  [[nodiscard]] virtual std::uint64_t extent() const = 0;
  /// Visits the records with begin <= position < end in order, without decoding them, in memory
  /// that does not grow with the range. Not for several threads at once. Any range may be asked
  /// for, but compressed files are quick only if the ranges of successive calls rise.
  virtual void scan(std::uint64_t begin, std::uint64_t end,
                    const std::function<void(Record&&)>& visit) = 0;
  /// The place of a record for an error message, such as "train.txt:17". May be slow.
  [[nodiscard]] virtual std::string locate(const Record& record) const = 0;

  /// Decodes a record of this source. @throws InputError that starts with the record's place.
  [[nodiscard]] Instance decode(const Record& record) const;

 protected:
  /// The place of a line of a record, counted from 0 within the record.
  [[nodiscard]] virtual std::string locate_line(const Record& record, std::size_t /*line*/) const {
    return locate(record);
  }
};

/// The names that `ReadOptions::format` takes.
[[nodiscard]] std::vector<std::string> format_names();

/// Opens files and folders, reading only as much as tells their format and extent. The sources
/// are in input order, and the first one's writer takes the records of all.
/// @throws InputError for a path that is missing, empty, of no known format or unlike the others.
[[nodiscard]] std::vector<std::unique_ptr<Source>> open_sources(
    const std::vector<std::filesystem::path>& paths, const ReadOptions& options);

}  // namespace wcoreset
