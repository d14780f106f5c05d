#include "io/sidecar_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "io/files.hpp"
#include "io/text.hpp"

namespace wcoreset::io {
namespace {

namespace fs = std::filesystem;

/// What follows an instance's base name in the name of a sidecar file.
constexpr std::array<std::string_view, 6> sidecar_suffixes{
    ".sol", ".opt.tour", ".tour", ".result", "_unweighted.result", "_weighted.result"};

/// What the names of an instance's sidecar files start with, in lower case.
std::string get_shared_stem(std::string_view name) {
  std::string_view stem = name.substr(0, name.rfind('.'));
  for (const std::string_view suffix : {"_unweighted", "_weighted", ".opt"}) {
    if (stem.ends_with(suffix)) stem.remove_suffix(suffix.size());
  }
  return lower_case(stem);
}

}  // namespace

bool is_sidecar_file(const fs::path& path) {
  const std::string name = lower_case(unpacked_name(path).string());
  return std::ranges::any_of(sidecar_suffixes,
                             [&](std::string_view suffix) { return name.ends_with(suffix); });
}

bool is_ignored_file(const fs::path& path) {
  const std::string name = lower_case(path.filename().string());
  return is_sidecar_file(path) || name.starts_with('.') || name.ends_with('~') ||
         has_keyword("readme license licence", path.stem().string()) ||
         has_keyword(".md .json .yaml .yml .log .py .ipynb .sh .pdf .png .html",
                     extension_of(path, ""));
}

std::vector<std::string> get_base_names(const fs::path& path) {
  const fs::path name = unpacked_name(path);
  const std::string lower_name = lower_case(name.string());
  std::vector<std::string> base_names;
  for (const std::string_view suffix : sidecar_suffixes) {
    if (!lower_name.ends_with(suffix)) continue;
    base_names.push_back(name.string().substr(0, lower_name.size() - suffix.size()));
  }
  if (!base_names.empty()) return base_names;
  base_names.push_back(name.stem());
  if (name.has_extension()) base_names.push_back(name);
  return base_names;
}

std::vector<std::string> make_distinct_names(std::span<const std::string> paths) {
  std::vector<std::string> names;
  std::unordered_set<std::string> used_names;
  std::unordered_map<std::string, std::string_view> directory_by_stem;
  std::unordered_map<std::string, std::size_t> duplicate_counts;
  for (const std::string& path : paths) {
    const std::string_view directory = std::string_view(path).substr(0, path.rfind('/') + 1);
    const std::string original_name = unpacked_name(path.substr(directory.size())).string();
    std::string name = original_name;
    while (directory_by_stem.emplace(get_shared_stem(name), directory).first->second != directory ||
           !used_names.insert(name).second) {
      name = fmt::format("{}_{}", ++duplicate_counts[original_name] + 1, original_name);
    }
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace wcoreset::io
