#include "wcoreset/io/generate.hpp"

#include <fmt/core.h>

#include "cli/common.hpp"
#include "wcoreset/io/results/output.hpp"

namespace wcoreset::cli {
namespace {

class GenerateCommand final : public Command {
 public:
  void declare(Options& options) override {
    options_.problem.clear();
    options.choice("PROBLEM", options_.problem, {"tsp", "cvrp", "mis"}, "The kind of instance");
    options.path("-o,--output", output_,
                 "A .txt, .npy or .npz file, or - for lines on the standard output");
    options.integer("--count", options_.count, {1, any_count}, "Instances");
    options.integer("--points", options_.min_points, {1, max_points},
                    "Cities, customers or nodes of an instance");
    options.integer("--max-points", most_points_, {1, max_points},
                    "Draw each size from --points up to this");
    options.integer("--seed", options_.seed, {0, any_count}, "Seed");
    options.choice("--distribution", options_.distribution,
                   {"uniform", "normal", "half-normal", "clustered"}, "Of the points");
    options.real("--scale", options_.scale, {1e-15, 1e14}, "The side of the square");
    options.integer("--outliers", options_.outliers, {0, any_count},
                    "Uniform instances ahead of the normal ones; by default 3 in 128");
    options.integer("--dimension", options_.dimension, {2, 3},
                    "3 turns planar TSP instances at random in space");
    options.integer("--capacity", options_.capacity, {1, 1'000'000'000},
                    "Of a vehicle; by default the customary one");
    options.choice("--model", options_.model, {"erdos-renyi", "barabasi-albert"}, "Of the graphs");
    options.real("--edge-probability", options_.edge_probability, {0, 1}, "Of erdos-renyi");
    options.integer("--attachments", options_.attachments, {1, max_points},
                    "Edges of a new barabasi-albert node");
    options.flag("--force", force_, "Replace an existing file");
  }

  ExitStatus run(const Context& context) override {
    options_.max_points = most_points_.value_or(options_.min_points);
    write_whole(output_, force_, {},
                [&](const std::filesystem::path& path) { generate(options_, path); });
    if (output_ != "-")
      context.progress.note(
          fmt::format("wrote {} instances to {}", options_.count, output_.string()));
    return done;
  }

 private:
  GenerateOptions options_;
  std::optional<std::size_t> most_points_;
  std::filesystem::path output_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> generate_command() { return std::make_unique<GenerateCommand>(); }

}  // namespace wcoreset::cli
