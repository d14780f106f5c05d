#include <csignal>

#include "cli/common.hpp"
#include "wcoreset/core/errors.hpp"

namespace wcoreset::cli {
namespace {

class StreamCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.path("INPUT", request_.input, "A FIFO, a file, or - for the standard input");
    options.path("-o,--output", request_.output, "The folder for the snapshots and the result");
    options.integer("--size", request_.settings.size, {1, no_centre - 1}, "Keep at most this many");
    declare_selection(options, request_.settings, *this);
    options.flag("--force", request_.force, "Replace an existing result");
    options.flag("--resume", request_.resume, "Add to the result in the folder, if there is one");
    options.real("--snapshot-interval", request_.snapshot_seconds, {0, 1e9},
                 "Least seconds between snapshots");
  }

  void catch_signals() const override { catch_stop_signals({SIGINT, SIGTERM, SIGUSR1}); }

  [[nodiscard]] bool uses_all_ranks() const override { return true; }

  ExitStatus run(const Context& context) override {
    context.team.agree([&] {
      if (request_.settings.size && request_.settings.radius)
        throw InputError("give either --size or --radius");
    });
    request_.given_options = given_options;
    const Outcome outcome = stream(request_, context);
    if (outcome.stopped && !outcome.tree.nodes.empty()) {
      context.progress.note("stopped by a signal; --resume adds more to the result");
    }
    announce(outcome, request_.output, context);
    const bool asked_for_checkpoint = context.team.max_of(caught_signal() == SIGUSR1 ? 1 : 0) > 0;
    return outcome.stopped && asked_for_checkpoint ? stopped : done;
  }

 private:
  StreamRequest request_;
};

}  // namespace

std::unique_ptr<Command> stream_command() { return std::make_unique<StreamCommand>(); }

}  // namespace wcoreset::cli
