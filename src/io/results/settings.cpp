#include "wcoreset/io/results/settings.hpp"

#include <fmt/core.h>

namespace wcoreset {

NamedValues named_values(const Settings& settings) {
  const auto given = [](const auto& value) { return value ? fmt::format("{}", *value) : "none"; };
  const Comparison& comparison = settings.comparison;
  return {{"--size", given(settings.size)},
          {"--radius", given(settings.radius)},
          {"--method", settings.method},
          {"--seed", std::to_string(settings.seed)},
          {"--ddim", std::to_string(settings.ddim)},
          {"--metric", comparison.metric},
          {"--normalize", comparison.normalize ? "on" : "off"},
          {"--sketch", std::to_string(comparison.sketch)},
          {"--dimension", std::to_string(comparison.read.dimension)},
          {"--embedding", comparison.read.embedding},
          {"--embedding-dim", std::to_string(comparison.read.embedding_dimension)}};
}

}  // namespace wcoreset
