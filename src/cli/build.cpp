#include <csignal>

#include "cli/common.hpp"
#include "cli/console.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/io/results/output.hpp"

namespace wcoreset::cli {
namespace {

class BuildCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.paths("INPUT", request_.inputs, "Files or folders of instances");
    options.path("-o,--output", request_.output, "The folder for the result");
    options.text("--size", size_, "Choose exactly this many, or this share, such as 3%");
    declare_selection(options, request_.settings, *this);
    options.choice("--method", request_.settings.method, {"farthest", "paper", "uniform"},
                   "Farthest first, the paper's algorithms as printed, or a uniform sample");
    options.flag("--force", request_.force, "Replace an existing result");
    options.real("--checkpoint-interval", request_.checkpoint_seconds, {0, 1e9},
                 "Seconds between checkpoints");
    options.flag("--restart", request_.restart,
                 "Discard any checkpoint instead of resuming from it");
  }

  void catch_signals() const override { catch_stop_signals({SIGUSR1, SIGTERM}); }

  [[nodiscard]] bool uses_all_ranks() const override { return true; }

  ExitStatus run(const Context& context) override {
    context.team.agree([&] { read_goal(); });
    const Outcome outcome = build(request_, context);
    if (outcome.stopped) return report_stop(outcome, context);
    announce(outcome, request_.output, context);
    return done;
  }

 private:
  [[nodiscard]] ExitStatus report_stop(const Outcome& outcome, const Context& context) const {
    // Status 75 would make a job script repeat the same work indefinitely.
    context.team.agree([&] {
      if (request_.settings.method != "paper") return;
      throw std::runtime_error(
          "stopped by a signal; nothing was saved, because --method paper has no checkpoints");
    });
    if (outcome.saved_checkpoint) {
      context.progress.note("stopped with a checkpoint in " +
                            work_folder(request_.output).string() + "; the same command resumes");
    } else if (context.team.leads()) {
      // slurm/build.sbatch searches for this message, so --quiet does not suppress it.
      context.progress.pause();
      Console().note(
          "stopped while reading, with no new checkpoint; the same command resumes from an earlier "
          "one, if any");
    }
    return stopped;
  }

  void read_goal() {
    if (size_.empty() != request_.settings.radius.has_value())
      throw InputError("give either --size or --radius");
    if (size_.ends_with('%')) {
      request_.percent =
          parse_real("--size with %", size_.substr(0, size_.size() - 1), {1e-9, 100});
    } else if (!size_.empty()) {
      request_.settings.size = parse_integer("--size", size_, {1, no_centre - 1});
    }
  }

  BuildRequest request_;
  std::string size_;
};

}  // namespace

std::unique_ptr<Command> build_command() { return std::make_unique<BuildCommand>(); }

}  // namespace wcoreset::cli
