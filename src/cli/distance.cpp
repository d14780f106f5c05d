#include <fmt/core.h>

#include "cli/common.hpp"
#include "wcoreset/jobs/tools.hpp"

namespace wcoreset::cli {
namespace {

class DistanceCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.path("A", first_, "A file or folder of instances");
    options.path("B", second_, "Another; its instance i is compared with instance i of A");
    options.flag("--fast", request_.fast, "Give the upper bound that build uses");
    options.flag("--all-pairs", all_pairs_, "Compare every instance of A with every one of B");
    declare_comparison(options, request_.comparison);
  }

  [[nodiscard]] bool uses_all_ranks() const override { return true; }

  ExitStatus run(const Context& context) override {
    Sources first, second;
    context.team.agree([&] {
      first = open_sources({first_}, request_.comparison.read);
      second = open_sources({second_}, request_.comparison.read);
    });
    request_.pairing = all_pairs_ ? Pairing::all : Pairing::in_step;
    std::string text = "a,b,distance,lower_bound\n";
    bool all_exact = true;
    measure_distances(first, second, request_, context, [&](std::span<const PairDistance> pairs) {
      for (const auto& [a, b, distance, lower_bound, exact] : pairs) {
        text += fmt::format("{},{},{},{}\n", a, b, distance, lower_bound);
        all_exact &= exact;
      }
      context.progress.pause();
      print(std::exchange(text, {}));
    });
    if (!all_exact && !request_.fast) {
      context.progress.note(
          "not all distances are proved optimal: each is an upper bound, and the true one is at "
          "least lower_bound");
    }
    return done;
  }

 private:
  std::filesystem::path first_;
  std::filesystem::path second_;
  DistanceOptions request_;
  bool all_pairs_ = false;
};

}  // namespace

std::unique_ptr<Command> distance_command() { return std::make_unique<DistanceCommand>(); }

}  // namespace wcoreset::cli
