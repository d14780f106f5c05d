#include "io/files.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"
#include "wcoreset/core/cancellation.hpp"

namespace wcoreset::io {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 20U;

std::string last_system_error() { return std::generic_category().message(errno); }

void check_stream(gzFile file) {
  int code = Z_OK;
  gzerror(file, &code);
  if (code == Z_ERRNO) refuse("cannot be read: {}", last_system_error());
  if (code != Z_OK) refuse("the gzip data is {}", code == Z_BUF_ERROR ? "cut off" : "damaged");
  if (gzdirect(file) == 0 && std::cmp_greater(gztell(file), most_unpacked(gzoffset(file)))) {
    refuse("the gzip data expands more than 250 times; if it is genuine, unpack it first");
  }
}

}  // namespace

std::string Bytes::text(std::uint64_t offset, std::size_t most) {
  std::string bytes;
  for (std::size_t step = 1U << 16U; bytes.size() < most; step = std::min(2 * step, block_bytes)) {
    const std::size_t held = bytes.size();
    const std::size_t wanted = std::min(step, most - held);
    bytes.resize(held + wanted);
    const std::size_t count = read(offset + held, std::span(bytes).subspan(held));
    bytes.resize(held + count);
    if (count < wanted) break;
  }
  return bytes;
}

gzFile InputFile::handle() {
  if (!handle_) {
    handle_ = {gzopen(path_.c_str(), "rbe"), gzclose};
    // Callers open only files that they have seen, so this is no fault of the input's content.
    if (!handle_ && errno == ENOENT) {
      throw std::system_error(ENOENT, std::generic_category(),
                              path_.string() + ": the input was deleted during the run");
    }
    if (!handle_) refuse("cannot be opened: {}", last_system_error());
    // Only once zlib knows that a file is plain does it seek in it, instead of reading on.
    gzdirect(handle_.get());
  }
  return handle_.get();
}

std::size_t InputFile::read(std::uint64_t offset, std::span<char> buffer) {
  check_cancellation();
  gzFile file = handle();
  const auto target = static_cast<z_off_t>(offset);
  if (gztell(file) != target && gzseek(file, target, SEEK_SET) < 0) {
    refuse("cannot be read at byte {}", offset);
  }
  const std::size_t count = gzfread(buffer.data(), 1, buffer.size(), file);
  check_stream(file);
  return count;
}

std::uint64_t InputFile::size() {
  if (gzdirect(handle()) != 0) return std::filesystem::file_size(path_);
  std::string block(block_bytes, '\0');
  std::uint64_t total = 0;
  while (const std::size_t count = read(total, block)) total += count;
  return total;
}

void InputFile::rest() {
  if (handle_ && (gzdirect(handle_.get()) != 0 || gzeof(handle_.get()) != 0)) handle_.reset();
}

std::string read_instance_file(const std::filesystem::path& path) {
  std::string bytes = InputFile(path).text(0, max_record_bytes + 1);
  check_record_size(bytes.size());
  bytes.shrink_to_fit();
  return bytes;
}

std::filesystem::path unpacked_name(const std::filesystem::path& path) {
  return same_word(path.extension().string(), ".gz") ? path.stem() : path.filename();
}

std::string extension_of(const std::filesystem::path& path, const char* otherwise) {
  const std::string extension = unpacked_name(path).extension().string();
  return extension.size() > 1 ? extension : otherwise;
}

std::string output_extension(const std::filesystem::path& path, const char* otherwise) {
  const std::string extension = extension_of(path, otherwise);
  return same_word(extension, ".csv") ? ".points" + extension : extension;
}

OutputFile::OutputFile(const std::filesystem::path& path)
    : path_(path),
      file_(path == "-" ? stdout : std::fopen(path.c_str(), "wbe"),
            path == "-" ? std::fflush : std::fclose) {
  check(file_ != nullptr);
}

void OutputFile::write(std::string_view bytes) {
  check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void OutputFile::overwrite_start(std::string_view bytes) {
  check(std::fseek(file_.get(), 0, SEEK_SET) == 0);
  write(bytes);
}

void OutputFile::close() { check(file_.get_deleter()(file_.release()) == 0); }

void OutputFile::check(bool succeeded) const {
  if (succeeded) return;
  const int code = errno;
  throw std::system_error(code, std::generic_category(), "cannot write " + path_.string());
}

}  // namespace wcoreset::io
