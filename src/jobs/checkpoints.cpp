#include "jobs/checkpoints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "io/results/file_system.hpp"
#include "io/results/sealed_file.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/io/results/output.hpp"

namespace wcoreset::jobs {
namespace {

namespace fs = std::filesystem;

struct CheckpointFile {
  fs::path path;
  std::uint64_t number;  ///< of its set; 0 for the temporary file of an interrupted save
  bool is_user_file;     ///< it has a checkpoint's name, but not its magic number
};

std::vector<CheckpointFile> list_checkpoint_files(const fs::path& directory) {
  static const std::regex pattern(R"((\.partial-\d+-)?([1-9]\d{0,17})-rank\d+\.wck)");
  std::vector<CheckpointFile> files;
  for (const fs::path& path : results::list_directory(directory)) {
    const std::string name = path.filename();
    std::smatch match;
    if (!std::regex_match(name, match, pattern)) continue;
    if (match[1].matched) {
      files.push_back({path, 0, false});
    } else {
      files.push_back({path, std::stoull(match[2]), !results::has_file_prefix(path, "WCS-CKPT")});
    }
  }
  return files;
}

}  // namespace

Checkpoints::Checkpoints(const fs::path& output, NamedValues identity, double interval,
                         const Context& context)
    : folder_(work_folder(output)),
      identity_(std::move(identity)),
      interval_(interval),
      context_(context) {}

fs::path Checkpoints::path_of(std::uint64_t number) const {
  return folder_ / fmt::format("{}-rank{}.wck", number, context_.team.rank());
}

std::optional<Checkpoint> Checkpoints::load(std::uint64_t number) const {
  Checkpoint checkpoint;
  try {
    checkpoint = load_checkpoint(path_of(number));
  } catch (const results::VersionError& error) {  // going back would delete sound work
    throw InputError(fmt::format("{}; --restart discards it", error.what()));
  } catch (const InputError&) {
    return std::nullopt;
  }
  const auto [saved, now] = std::ranges::mismatch(checkpoint.identity, identity_);
  if (saved == checkpoint.identity.end() || now == identity_.end()) return checkpoint;
  throw InputError(fmt::format(
      "{} holds a checkpoint of another run: {} was {} and is now {}; --restart discards it",
      folder_.string(), saved->first, saved->second, now->second));
}

std::optional<Checkpoint> Checkpoints::resume() {
  Team& team = context_.team;
  for (std::uint64_t below = std::numeric_limits<std::uint64_t>::max();;) {
    std::uint64_t number = 0;
    team.agree([&] {
      if (!team.leads()) return;
      for (const CheckpointFile& file : list_checkpoint_files(folder_)) {
        if (file.number < below && !file.is_user_file) number = std::max(number, file.number);
      }
    });
    number = team.sum_of(number);
    if (number == 0) return std::nullopt;
    std::optional<Checkpoint> checkpoint;
    team.agree([&] { checkpoint = load(number); });
    if (team.sum_of(checkpoint ? 1 : 0) == team.size()) {
      context_.progress.note(
          fmt::format("resuming from checkpoint {} in {}", number, folder_.string()));
      prune(latest_ = number, number - 1);
      return checkpoint;
    }
    context_.progress.note(
        fmt::format("checkpoint {} is damaged or incomplete; going back", number));
    below = number;
  }
}

std::uint64_t Checkpoints::find_next_number() const {
  std::uint64_t number = 0;
  context_.team.agree([&] {
    if (!context_.team.leads()) return;
    const std::vector<CheckpointFile> files = list_checkpoint_files(folder_);
    const auto is_occupied = [&](const CheckpointFile& file) {
      return file.is_user_file && file.number == number;
    };
    for (number = latest_ + 1; std::ranges::any_of(files, is_occupied);) ++number;
  });
  return context_.team.sum_of(number);
}

void Checkpoints::save(SelectorState state, std::vector<ItemPtr> centres) {
  const std::uint64_t previous = std::exchange(latest_, find_next_number());
  context_.team.agree([&] {
    save_checkpoint({identity_, std::move(state), std::move(centres)}, path_of(latest_));
  });
  prune(latest_, previous);
  since_saved_.lap();
}

void Checkpoints::discard() { prune(0, 0); }

void Checkpoints::prune(std::uint64_t keep, std::uint64_t keep_too) {
  context_.team.agree([&] {
    if (!context_.team.leads()) return;
    for (const auto& [path, number, is_user_file] : list_checkpoint_files(folder_)) {
      if (!is_user_file && (number == 0 || (number != keep && number != keep_too)))
        fs::remove(path);
    }
  });
}

}  // namespace wcoreset::jobs
