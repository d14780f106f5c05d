#pragma once

#include <string_view>

#include "io/text.hpp"
#include "wcoreset/embedding/embedding.hpp"
#include "wcoreset/io/format.hpp"

// The readers of graphs. Node weights become masses; edge weights other than 1 are rejected.
namespace wcoreset::io {

[[nodiscard]] Graph read_dimacs_graph(std::string_view text, const ReadOptions& options = {});
/// The graph whose largest independent set has a node in every clause if the formula can be met.
[[nodiscard]] Graph read_cnf(std::string_view text, const ReadOptions& options = {});
[[nodiscard]] Graph read_metis(std::string_view text, const ReadOptions& options = {});
[[nodiscard]] Graph read_gpickle(std::string_view bytes, const ReadOptions& options = {});

/// Consumes the weight of an edge. @throws TextError unless it is 1.
void read_edge_weight(Tokens& tokens, const ReadOptions& options);

/// Whether every edge is listed in both directions.
[[nodiscard]] bool is_symmetric(const Graph& graph);

struct MisLineParts {
  bool weights = false;
  bool labels = false;
};
[[nodiscard]] Graph read_mis_line(std::string_view line, MisLineParts parts,
                                  const ReadOptions& options = {});

}  // namespace wcoreset::io
