#include "io/zip_archive.hpp"

#include <zip.h>

#include <algorithm>
#include <ctime>
#include <stdexcept>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "wcoreset/core/cancellation.hpp"

namespace wcoreset::io {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

/// So many bytes are read again rather than passed over, which would leave the checksum unchecked.
constexpr std::uint64_t short_way = 1U << 14U;

std::string describe(int code) {
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  std::string text = zip_error_strerror(&error);
  zip_error_fini(&error);
  return text;
}

/// An archive that is open only while one of its members is.
class SharedArchive {
 public:
  explicit SharedArchive(std::filesystem::path path) : path_(std::move(path)) {}

  std::shared_ptr<zip_t> get() {
    if (std::shared_ptr<zip_t> archive = open_.lock()) return archive;
    int code = 0;
    const std::shared_ptr<zip_t> archive =
        Archive(zip_open(path_.c_str(), ZIP_RDONLY, &code), zip_discard);
    if (!archive) refuse("the zip archive is cut off or cannot be read: {}", describe(code));
    open_ = archive;
    return archive;
  }

 private:
  std::filesystem::path path_;
  std::weak_ptr<zip_t> open_;
};

class MemberBytes final : public Bytes {
 public:
  MemberBytes(std::shared_ptr<SharedArchive> shared, const zip_stat_t& status)
      : shared_(std::move(shared)),
        index_(status.index),
        size_(status.size),
        seekable_(status.comp_method == ZIP_CM_STORE) {}

  [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> buffer) override {
    if (offset >= size_) return 0;
    go_to(offset);
    const std::size_t count = read_on(buffer.first(std::min(buffer.size(), size_ - offset)));
    // The checksum is compared on reading past the end.
    if (char beyond = 0; offset_ == size_ && read_on({&beyond, 1}) != 0) {
      refuse("a member of the zip archive is longer than it claims");
    }
    return count;
  }

  void rest() override {
    if (offset_ >= short_way && offset_ < size_) return;
    file_.reset();
    archive_.reset();
  }

 private:
  void go_to(std::uint64_t offset) {
    if (!file_ || (offset < offset_ && !seekable_)) {
      archive_ = shared_->get();
      file_.reset(zip_fopen_index(archive_.get(), index_, 0));
      if (!file_) refuse("the zip archive cannot be read: {}", zip_strerror(archive_.get()));
      offset_ = 0;
    }
    if (seekable_ && (offset < offset_ || offset > offset_ + short_way)) {
      check(zip_fseek(file_.get(), static_cast<zip_int64_t>(offset), SEEK_SET));
      offset_ = offset;
    }
    while (offset_ < offset) {
      std::string skipped(std::min<std::uint64_t>(offset - offset_, 1U << 16U), '\0');
      if (read_on(skipped) == 0) refuse("a member of the zip archive is cut off");
    }
  }

  std::size_t read_on(std::span<char> buffer) {
    check_cancellation();
    const zip_int64_t count = zip_fread(file_.get(), buffer.data(), buffer.size());
    check(count);
    offset_ += count;
    return count;
  }

  void check(zip_int64_t result) {
    if (result < 0) refuse("the zip archive is damaged: {}", zip_file_strerror(file_.get()));
  }

  std::shared_ptr<SharedArchive> shared_;
  std::uint64_t index_;
  std::uint64_t size_;
  bool seekable_;
  std::shared_ptr<zip_t> archive_;
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_{nullptr, zip_fclose};
  std::uint64_t offset_ = 0;
};

/// Zip archives store local time, so this is the same date in every zone.
std::time_t fixed_time() {
  std::tm date{};
  date.tm_year = 80;
  date.tm_mday = 2;
  date.tm_isdst = -1;  // January is summer in the south
  return std::mktime(&date);
}

}  // namespace

std::vector<ZipMember> open_zip(const std::filesystem::path& path) {
  constexpr zip_int64_t most_members = 256;
  const auto shared = std::make_shared<SharedArchive>(path);
  const std::shared_ptr<zip_t> archive = shared->get();
  const zip_int64_t count = zip_get_num_entries(archive.get(), 0);
  if (count > most_members)
    refuse("the archive has {} members; the limit is {}", count, most_members);
  std::uint64_t allowance = most_unpacked(std::filesystem::file_size(path));
  std::vector<ZipMember> members;
  for (zip_int64_t i = 0; i < count; ++i) {
    zip_stat_t status;
    if (zip_stat_index(archive.get(), i, 0, &status) < 0) {
      refuse("the zip archive is damaged: {}", zip_strerror(archive.get()));
    }
    if (status.size > allowance) {
      refuse("the archive expands more than 250 times; if it is genuine, save it uncompressed");
    }
    allowance -= status.size;
    members.push_back({status.name, status.size, status.comp_method != ZIP_CM_STORE,
                       std::make_unique<MemberBytes>(shared, status)});
  }
  return members;
}

void write_zip(const std::filesystem::path& path, std::span<const ZipEntry> entries) {
  const auto fail = [&](const std::string& cause) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), cause));
  };
  int code = 0;
  Archive archive(zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, &code), zip_discard);
  if (!archive) fail(describe(code));
  for (const ZipEntry& entry : entries) {
    zip_source_t* source =
        zip_source_buffer(archive.get(), entry.bytes.data(), entry.bytes.size(), 0);
    const zip_int64_t index =
        zip_file_add(archive.get(), entry.name.c_str(), source, ZIP_FL_ENC_UTF_8);
    if (index < 0) zip_source_free(source);
    const zip_int32_t method = entry.compressed ? ZIP_CM_DEFLATE : ZIP_CM_STORE;
    if (index < 0 || zip_set_file_compression(archive.get(), index, method, 0) < 0 ||
        zip_file_set_mtime(archive.get(), index, fixed_time(), 0) < 0) {
      fail(zip_strerror(archive.get()));
    }
  }
  if (zip_close(archive.get()) < 0) fail(zip_strerror(archive.get()));
  [[maybe_unused]] const zip_t* freed_by_closing = archive.release();
}

}  // namespace wcoreset::io
