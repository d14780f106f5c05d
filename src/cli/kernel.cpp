#include "wcoreset/jobs/kernel.hpp"

#include <fmt/ranges.h>

#include "cli/common.hpp"
#include "wcoreset/core/errors.hpp"

namespace wcoreset::cli {
namespace {

std::string json_line(const Extent& extent) {
  std::vector<std::span<const double>> axes;
  for (std::size_t d = extent.centre.size(), at = 0; at < extent.axes.size(); at += d) {
    axes.push_back(std::span(extent.axes).subspan(at, d));
  }
  return fmt::format(
      R"({{"center": {}, "radii": {}, "axes": {}, "size": {}, "lower_bound": {}}}{})",
      extent.centre, extent.radii, axes, extent.size, extent.lower_bound, '\n');
}

class KernelCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.paths("INPUT", request_.inputs,
                  "Files or folders of instances, a file with a point a row, or - for a pipe");
    options.path("-o,--output", request_.output, "A .txt, .csv, .npy, .npz or .tsp file, or -");
    options.real("--epsilon", request_.epsilon, {least_epsilon, greatest_epsilon},
                 "The share of any width that may be lost");
    options.flag("--merge", request_.merge, "Take all points as one set");
    options.flag("--relaxed", request_.relaxed, "Give weighted means of points, not a subset");
    options.choice("--enclose", figure_, {"ball", "ellipsoid", "annulus"},
                   "Print the smallest such figure around each set, as a line of JSON");
    declare_reading(options, request_.read);
    declare_fan_in(options, *this);
    options.flag("--force", request_.force, "Replace an existing file");
  }

  [[nodiscard]] bool uses_all_ranks() const override { return true; }

  ExitStatus run(const Context& context) override {
    context.team.agree([&] {
      if (figure_.empty()) return;
      if (request_.output == "-") throw InputError("--enclose prints, so -o must name a file");
      request_.figure = figure_named(figure_);
    });
    const KernelOutcome outcome = write_kernels(request_, context);
    context.progress.pause();
    for (const Extent& extent : outcome.extents) print(json_line(extent));
    std::size_t kept = 0;
    for (const PointSet& kernel : outcome.kernels) kept += kernel.size();
    context.progress.note(fmt::format("kept {} of {} points, in {} {}", kept, outcome.points_read,
                                      outcome.kernels.size(),
                                      outcome.kernels.size() == 1 ? "kernel" : "kernels"));
    return done;
  }

 private:
  KernelRequest request_;
  std::string figure_;
};

}  // namespace

std::unique_ptr<Command> kernel_command() { return std::make_unique<KernelCommand>(); }

}  // namespace wcoreset::cli
