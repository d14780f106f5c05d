#include <fmt/core.h>

#include "cli/common.hpp"

namespace wcoreset::cli {
namespace {

class VerifyCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.path("DIR", result_, "The result of build or stream");
    options.paths("INPUT", inputs_, "The input that it was made from");
    declare_format(options, format_);
  }

  [[nodiscard]] bool uses_all_ranks() const override { return true; }

  ExitStatus run(const Context& context) override {
    const CoresetTree tree = verify(result_, inputs_, format_, context);
    context.progress.note(
        fmt::format("verified: all {} instances are within {:.6g} of the {} centres", tree.count,
                    tree.radius(), tree.nodes.size()));
    return done;
  }

 private:
  std::filesystem::path result_;
  Paths inputs_;
  std::string format_;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace wcoreset::cli
