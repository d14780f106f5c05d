#pragma once

#include <utility>

#include "wcoreset/embedding/embedding.hpp"
#include "wcoreset/io/format.hpp"

namespace wcoreset::io {

/// The instance that a Graph or a DistanceMatrix becomes.
template <class Nodes>
[[nodiscard]] Instance embedded(const Nodes& nodes, const ReadOptions& options) {
  Embedding result =
      embed(nodes, embedding_options(options.embedding, options.embedding_dimension));
  return {std::move(result.points), result.distortion};
}

}  // namespace wcoreset::io
