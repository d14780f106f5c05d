#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace wcoreset {

namespace results {
class DirectoryLock;
}

/// The directory beside `output` that holds its checkpoints, its lock and its temporary files.
[[nodiscard]] std::filesystem::path work_folder(const std::filesystem::path& output);

/// The directory in which `OutputFolder::keep` puts its entries.
[[nodiscard]] std::filesystem::path kept_folder(const std::filesystem::path& output);

/// An output directory that is created and replaced atomically, and locked while this object
/// exists. Only files that its manifest lists, and that are unmodified, are ever removed.
class OutputFolder {
 public:
  /// @param stem of the file of instances, "coreset" or "aligned"; it identifies the output's kind.
  /// @throws InputError if `path` cannot be written, is locked, is not empty and `replace` is not
  /// set, is another kind of output, or if replacing it would remove an input or a user's file.
  OutputFolder(const std::filesystem::path& path, bool replace,
               std::span<const std::filesystem::path> inputs, std::string_view stem);
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  /// `publish` repeats this check for every staged entry; call it earlier to fail before the work.
  /// @throws InputError if the user had a file called `name` in the directory at construction.
  void check_entry_name(const std::string& name) const;

  /// Returns an empty directory to write the next result into.
  [[nodiscard]] std::filesystem::path stage() const;

  /// Replaces the output by the staged directory. User files are carried over; one that conflicts
  /// with the new result is moved to a `displaced-N` subdirectory.
  void publish() const;

  /// Keeps an entry of the current result readable, as `kept_folder(path) / name`, for the lifetime
  /// of this object. It may be called for several entries.
  void keep(const std::string& name) const;

  /// Returns a directory for the caller's temporary files, which are removed with this object.
  [[nodiscard]] std::filesystem::path create_scratch_directory() const;

 private:
  void check_replaceable(bool replace, std::span<const std::filesystem::path> inputs);
  /// Completes or rolls back an interrupted `publish`.
  void recover_replacement() const;
  void remove_temporary_files() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_directory_;
  std::string stem_;
  std::set<std::string> user_entry_names_;
  std::unique_ptr<results::DirectoryLock> lock_;
};

/// Returns a message that names the `displaced-N` directories of `output`; empty if it has none.
[[nodiscard]] std::string describe_displaced_files(const std::filesystem::path& output);

/// Checks everything that can be known about an output path before it is written.
/// @param extension of the format, as `Format::extension` gives it; by default that of `path`.
/// @throws InputError if `path` cannot take that format, exists and `replace` is not set, or is one
/// of `inputs`.
void check_writable(const std::filesystem::path& path, bool replace,
                    std::span<const std::filesystem::path> inputs,
                    const std::optional<std::string>& extension = {});

/// Has `write` create a file or directory under a temporary name, and then renames it to `path`.
/// "-", a pipe or a device is written directly.
/// @throws InputError as `check_writable` does, before it calls `write`.
void write_whole(const std::filesystem::path& path, bool replace,
                 std::span<const std::filesystem::path> inputs,
                 const std::function<void(const std::filesystem::path&)>& write,
                 const std::optional<std::string>& extension = {});

}  // namespace wcoreset
