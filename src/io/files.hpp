#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct gzFile_s;

namespace wcoreset::io {

/// Bytes that can be read at any offset. Going back in compressed bytes starts over.
class Bytes {
 public:
  virtual ~Bytes() = default;
  /// Fills `buffer`, except at the end of the bytes. Returns how many were read.
  [[nodiscard]] virtual std::size_t read(std::uint64_t offset, std::span<char> buffer) = 0;
  /// Gives up the descriptor until the next read, unless that would lose the place in a stream.
  virtual void rest() = 0;
  /// Reads into a string, which grows only as far as there are bytes.
  [[nodiscard]] std::string text(std::uint64_t offset, std::size_t most);
};

/// A regular file, unpacked if it is gzip. An InputError does not name the file; callers do.
/// If the file has been deleted, it throws std::system_error with the name.
class InputFile final : public Bytes {
 public:
  explicit InputFile(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> buffer) override;
  /// Takes a pass over a compressed file.
  [[nodiscard]] std::uint64_t size();
  void rest() override;

 private:
  gzFile_s* handle();

  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> handle_{nullptr, nullptr};
};

/// All of a file that holds one instance. @throws InputError if it is larger than one may be.
[[nodiscard]] std::string read_instance_file(const std::filesystem::path& path);

/// The file's name without a final ".gz".
[[nodiscard]] std::filesystem::path unpacked_name(const std::filesystem::path& path);
/// The extension of that name, or `otherwise` if it has none.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path, const char* otherwise);

/// The same for the output, where a result's own table has taken the name "coreset.csv".
[[nodiscard]] std::string output_extension(const std::filesystem::path& path,
                                           const char* otherwise);

/// A file being written, or the standard output for "-". Failures throw std::system_error.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);

  void write(std::string_view bytes);
  void overwrite_start(std::string_view bytes);
  void close();

 private:
  void check(bool succeeded) const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace wcoreset::io
