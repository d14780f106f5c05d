#include "io/folder_writer.hpp"

#include "io/failure.hpp"
#include "io/files.hpp"
#include "io/formats/tsplib_costs.hpp"

namespace wcoreset::io {
namespace {

namespace fs = std::filesystem;

class DirectoryWriter final : public Writer {
 public:
  DirectoryWriter(fs::path directory, std::function<Sidecars(const Record&)> find_sidecars)
      : directory_(std::move(directory)), find_sidecars_(std::move(find_sidecars)) {
    fs::create_directories(directory_);
  }

  void write(const Record& record) override { write_transformed(record, record); }

  void write_transformed(const Record& record, const Record& original) override {
    const fs::path name = record.name;
    if (name != name.filename() || name.empty() || name == "." || name == "..") {
      refuse("{} cannot be the name of a file", excerpt(record.name));
    }
    if (fs::exists(directory_ / name)) refuse("two instances are named {}", excerpt(record.name));
    write_file(name, record.bytes);
    const Sidecars sidecars = find_sidecars_(original);
    for (const auto& [suffix, label] : sidecars.files) {
      const std::string sidecar_name = name.stem().string() + suffix;
      if (fs::exists(directory_ / sidecar_name)) continue;  // two forms of a graph share a label
      write_file(sidecar_name,
                 &record == &original ? label : update_sidecar_costs(label, record, original));
      ++report_.copied_count;
    }
    report_.skip_reasons.insert(report_.skip_reasons.end(), sidecars.skip_reasons.begin(),
                                sidecars.skip_reasons.end());
  }

  void finish() override {}

  [[nodiscard]] std::optional<SidecarReport> get_sidecar_report() const override { return report_; }

 private:
  void write_file(const fs::path& name, std::string_view bytes) const {
    OutputFile file(directory_ / name);
    file.write(bytes);
    file.close();
  }

  fs::path directory_;
  std::function<Sidecars(const Record&)> find_sidecars_;
  SidecarReport report_;
};

}  // namespace

std::unique_ptr<Writer> make_directory_writer(
    const fs::path& directory, std::function<Sidecars(const Record&)> find_sidecars) {
  return std::make_unique<DirectoryWriter>(directory, std::move(find_sidecars));
}

}  // namespace wcoreset::io
