#include "wcoreset/jobs/align.hpp"

#include <fmt/core.h>

#include "cli/common.hpp"

namespace wcoreset::cli {
namespace {

class AlignCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.path("DIR", request_.result, "The result of build or stream");
    options.paths("INPUT", request_.inputs, "Files or folders of test instances");
    options.path("-o,--output", request_.output, "The folder for the aligned instances");
    options.flag("--normalize", request_.options.normalize,
                 "Scale each instance, with its stored costs, to the size of the coreset's");
    options.flag(
        "--square", request_.options.square,
        "Use only the 8 symmetries of the square, which keep points in the training range");
    options.choice("--method", method_, {"nearest", "paper"},
                   "Search all centres, or descend the tree greedily");
    options.flag("--force", request_.force, "Replace an existing output");
    declare_format(options, request_.format);
    declare_labels(options, request_.labels);
  }

  [[nodiscard]] bool uses_all_ranks() const override { return true; }

  ExitStatus run(const Context& context) override {
    request_.options.greedy = method_ == "paper";
    const AlignReport report = align(request_, context);
    if (report.out_of_scale > 0) {
      context.progress.note(fmt::format(
          "{} instances are on a very different scale from the coreset's; see --normalize",
          report.out_of_scale));
    }
    context.progress.note(fmt::format(
        "aligned {} instances at a mean distance of {:.6g}\n"
        "  {:.1f}% of their points lie outside the training range [{:g}, {:g}]{}\n"
        "  wrote {} and {}",
        report.count, report.mean_distance, 100 * report.share_outside, report.low, report.high,
        report.share_outside > 0 && !request_.options.square ? "; --square moves none out of it"
                                                             : "",
        (request_.output / report.file).string(), (request_.output / "alignment.csv").string()));
    return done;
  }

 private:
  AlignRequest request_;
  std::string method_ = "nearest";
};

}  // namespace

std::unique_ptr<Command> align_command() { return std::make_unique<AlignCommand>(); }

}  // namespace wcoreset::cli
