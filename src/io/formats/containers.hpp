#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "io/array_source.hpp"
#include "io/formats/csv_columns.hpp"
#include "wcoreset/io/format.hpp"

// The files of many instances that are not one a line. Errors start with the file's name.
namespace wcoreset::io {

[[nodiscard]] std::unique_ptr<Source> open_npy(const std::filesystem::path& path,
                                               const ReadOptions& options);
[[nodiscard]] std::unique_ptr<Source> npy_source(const std::filesystem::path& path,
                                                 StoredArray array, const ReadOptions& options);
[[nodiscard]] std::unique_ptr<Writer> npy_writer(const std::filesystem::path& path,
                                                 const ArrayLayout& layout);

struct NpzMember {
  std::string name;  ///< without ".npy"
  ArrayLayout layout;
  bool compressed = false;
};

[[nodiscard]] std::unique_ptr<Source> open_npz(const std::filesystem::path& path,
                                               const ReadOptions& options);
/// A record is one row of each member, in this order.
[[nodiscard]] std::unique_ptr<Writer> npz_writer(const std::filesystem::path& path,
                                                 std::vector<NpzMember> members);

[[nodiscard]] std::unique_ptr<Source> open_list_pickle(const std::filesystem::path& path,
                                                       const ReadOptions& options = {});

/// The header of a table of points, if the start of a file has one.
[[nodiscard]] std::optional<CsvColumns> csv_header(std::string_view start);
/// For a table without instances. Its records are pieces of the set.
[[nodiscard]] std::unique_ptr<Source> open_csv_of_one_set(const std::filesystem::path& path);
/// @param names those of the instances of earlier files, which one table could not tell apart.
[[nodiscard]] std::unique_ptr<Source> open_csv(const std::filesystem::path& path,
                                               std::unordered_set<std::string>& names,
                                               const ReadOptions& options = {});

}  // namespace wcoreset::io
