#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace wcoreset {

/// A file being written. Failures throw std::system_error with the file's name.
class TextFile {
 public:
  explicit TextFile(std::filesystem::path path);
  void write(std::string_view text);
  void close();

 private:
  void check() const;

  std::filesystem::path path_;
  std::ofstream file_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// @throws InputError if it cannot be read.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

}  // namespace wcoreset
