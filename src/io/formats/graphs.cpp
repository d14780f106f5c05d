#include "io/formats/graphs.hpp"

#include "io/attributes.hpp"
#include "io/failure.hpp"
#include "wcoreset/core/random.hpp"

namespace wcoreset::io {

void read_edge_weight(Tokens& tokens, const ReadOptions& options) {
  const std::string_view token = tokens.peek();
  if (tokens.number("the edge's weight") == 1 || options.skip_input_checks) return;
  refuse_at(token, "{}",
            describe_unsupported("the value " + excerpt(token), Attribute::edge_weight));
}

/// By a sum that each edge and its reverse cancel.
bool is_symmetric(const Graph& graph) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < graph.edge_ends.size(); i += 2) {
    const std::uint32_t from = graph.edge_ends[i];
    const std::uint32_t to = graph.edge_ends[i + 1];
    sum += random_key(from, to) - random_key(to, from);
  }
  return sum == 0;
}

}  // namespace wcoreset::io
