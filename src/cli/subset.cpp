#include <fmt/core.h>

#include "cli/common.hpp"
#include "wcoreset/jobs/tools.hpp"

namespace wcoreset::cli {
namespace {

class SubsetCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.path("DIR", request_.result, "The result of build or stream");
    options.paths("INPUT", request_.inputs,
                  "Files with a record for each of its input's instances, in the same order");
    options.path("-o,--output", request_.output,
                 "The file to write, or the folder if instances are files");
    options.flag("--force", request_.force, "Replace an existing file");
    declare_format(options, request_.format);
    declare_labels(options, request_.labels);
  }

  ExitStatus run(const Context& context) override {
    const std::size_t count = subset(request_, context.progress);
    context.progress.note(fmt::format("wrote {} instances to {}", count, request_.output.string()));
    return done;
  }

 private:
  SubsetRequest request_;
};

}  // namespace

std::unique_ptr<Command> subset_command() { return std::make_unique<SubsetCommand>(); }

}  // namespace wcoreset::cli
