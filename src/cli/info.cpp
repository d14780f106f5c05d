#include <fmt/core.h>

#include "cli/common.hpp"
#include "wcoreset/jobs/tools.hpp"

namespace wcoreset::cli {
namespace {

class InfoCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.paths("INPUT", inputs_, "Files or folders of instances");
    options.flag("--json", json_, "Print one JSON object");
    declare_reading(options, read_);
  }

  ExitStatus run(const Context& context) override {
    const DatasetInfo info = inspect(inputs_, read_, context.progress);
    context.progress.pause();
    print(json_ ? to_json(info) + '\n' : describe(info));
    return done;
  }

 private:
  static std::string describe(const DatasetInfo& info) {
    return fmt::format(
        "format       {}\ninstances    {}\npoints       {} to {}\ndimension    {}\n"
        "coordinates  {:g} to {:g}\nmasses       {}\n{}",
        info.format, info.count, info.min_points, info.max_points, info.dimension, info.low,
        info.high, info.has_masses ? "unequal" : "equal",
        info.distortion ? fmt::format("distortion   {:.3f}\n", *info.distortion) : "");
  }

  Paths inputs_;
  ReadOptions read_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> info_command() { return std::make_unique<InfoCommand>(); }

}  // namespace wcoreset::cli
