#include "wcoreset/io/results/text_file.hpp"

#include <cerrno>
#include <system_error>

#include "wcoreset/core/errors.hpp"

namespace wcoreset {

TextFile::TextFile(std::filesystem::path path)
    : path_(std::move(path)), file_(path_, std::ios::binary) {
  check();
}

void TextFile::write(std::string_view text) {
  file_ << text;
  check();
}

void TextFile::close() {
  file_.close();
  check();
}

void TextFile::check() const {
  if (!file_)
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  TextFile file(path);
  file.write(bytes);
  file.close();
}

std::string read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(path.string() + ": " + std::generic_category().message(errno));
  std::string bytes(std::filesystem::file_size(path), '\0');
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

}  // namespace wcoreset
