// Reads and writes a zip of NumPy arrays with one row for each instance.

#include <algorithm>

#include "io/array_source.hpp"
#include "io/failure.hpp"
#include "io/formats/containers.hpp"
#include "io/formats/npz_format.hpp"
#include "io/zip_archive.hpp"

namespace wcoreset::io {
namespace {

/// Zip members are written one after the other, so their rows wait in memory.
class NpzWriter final : public Writer {
 public:
  NpzWriter(std::filesystem::path path, std::vector<NpzMember> members)
      : path_(std::move(path)), members_(std::move(members)) {
    for (const NpzMember& member : members_) {
      entries_.push_back({member.name + ".npy", member.compressed, member.layout.header(0)});
    }
  }

  void write(const Record& record) override {
    for (std::size_t i = 0, offset = 0; i < members_.size(); ++i) {
      const std::size_t size = members_[i].layout.row_bytes();
      entries_[i].bytes.append(record.bytes, offset, size);
      offset += size;
    }
    ++rows_;
  }

  void finish() override {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      std::ranges::copy(members_[i].layout.header(rows_), entries_[i].bytes.begin());
    }
    write_zip(path_, entries_);
  }

 private:
  std::filesystem::path path_;
  std::vector<NpzMember> members_;
  std::vector<ZipEntry> entries_;
  std::uint64_t rows_ = 0;
};

std::unique_ptr<Source> open_members(const std::filesystem::path& path,
                                     const ReadOptions& options) {
  std::vector<NpzMember> members;
  std::vector<StoredArray> arrays;
  for (ZipMember& stored : open_zip(path)) {
    const std::string_view name = stored.name;
    if (name.ends_with("data.pkl"))
      refuse("this is a torch file; save its tensors with numpy.savez");
    if (!name.ends_with(".npy") || name.find_first_of("/\\") != name.npos) {
      refuse("the zip archive holds {}, so it is no .npz file; unpack it first", excerpt(name));
    }
    const NpyHeader header = at_place([&] { return "member " + excerpt(name); },
                                      [&] { return read_npy_header(*stored.bytes, stored.size); });
    const std::string key(name.substr(0, name.rfind('.')));
    if (std::ranges::count(members, key, &NpzMember::name) > 0)
      refuse("two members are named {}", excerpt(key));
    if (!arrays.empty() && header.rows != arrays.front().header.rows) {
      refuse("the member {} has {} rows and {} has {}; each needs one for every instance",
             excerpt(key), header.rows, excerpt(members.front().name), arrays.front().header.rows);
    }
    members.push_back({key, header.layout, stored.compressed});
    arrays.push_back({header, std::move(stored.bytes)});
  }
  return array_source(path, make_npz_format(std::move(members), options), std::move(arrays));
}

}  // namespace

std::unique_ptr<Source> open_npz(const std::filesystem::path& path, const ReadOptions& options) {
  return at_place([&] { return path.string(); }, [&] { return open_members(path, options); });
}

std::unique_ptr<Writer> npz_writer(const std::filesystem::path& path,
                                   std::vector<NpzMember> members) {
  return std::make_unique<NpzWriter>(path, std::move(members));
}

}  // namespace wcoreset::io
