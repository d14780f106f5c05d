// METIS and KaMIS graphs: the header `n m [fmt [ncon]]`, then a line of neighbours for each node.

#include <optional>

#include "io/attributes.hpp"
#include "io/failure.hpp"
#include "io/file_dialect.hpp"
#include "io/formats/graphs.hpp"
#include "io/limits.hpp"

namespace wcoreset::io {
namespace {

struct Header {
  std::int64_t nodes = 0;
  std::size_t edges = 0;
  bool node_sizes = false;
  std::int64_t node_weights = 0;
  bool edge_weights = false;
};

/// Removes lines from `text` up to the next that is no comment. A blank one is an isolated node.
std::optional<Tokens> next_line(std::string_view& text) {
  while (!text.empty()) {
    Tokens tokens(take_line(text));
    if (tokens.at_end() || (*tokens.position() != '%' && *tokens.position() != '#')) return tokens;
  }
  return std::nullopt;
}

Header take_header(std::string_view& text) {
  std::optional<Tokens> line = next_line(text);
  while (line && line->at_end()) line = next_line(text);
  if (!line) refuse("the file lacks the line 'NODES EDGES'");
  Header header;
  header.nodes = line->integer("the number of nodes", 1, max_points);
  header.edges = line->integer("the number of edges", 0, max_values / 4);
  const char* flags_place = line->position();
  const std::int64_t flags = line->at_end() ? 0 : line->integer("the format code", 0, 111);
  if (flags % 10 > 1 || flags / 10 % 10 > 1) {
    refuse_at(flags_place, "the format code {} has a digit other than 0 and 1", flags);
  }
  header.edge_weights = flags % 10 == 1;
  header.node_sizes = flags >= 100;
  const std::int64_t weights = line->at_end() ? 1 : line->integer("the number of weights", 0, 1000);
  header.node_weights = flags / 10 % 10 == 1 ? weights : 0;
  line->expect_end();
  return header;
}

/// Reads the size and the weights of a node. Only the first weight becomes a mass, so the other
/// values must equal `first_extras`, those of node 0.
void read_node_values(Tokens& line, const Header& header, const ReadOptions& options,
                      std::vector<double>& first_extras, Graph& graph) {
  const char* start = line.position();
  std::vector<double> extras;
  if (header.node_sizes) extras.push_back(line.number("the node's size"));
  for (std::int64_t i = 0; i < header.node_weights; ++i) {
    (i == 0 ? graph.masses : extras).push_back(line.number("the node's weight"));
  }
  if (first_extras.empty()) first_extras = extras;
  if (extras == first_extras || options.skip_input_checks) return;
  refuse_at(start, "{}",
            describe_unsupported("a node size or second weight", Attribute::node_weight));
}

void read_neighbors(Tokens& line, std::uint32_t node, const Header& header,
                    const ReadOptions& options, Graph& graph) {
  while (!line.at_end()) {
    if (graph.edge_ends.size() == 4 * header.edges) {
      refuse_at(line.position(), "there are more than the header's {} edges", header.edges);
    }
    graph.edge_ends.push_back(node);
    graph.edge_ends.push_back(line.integer("a neighbour", 1, header.nodes) - 1);
    if (header.edge_weights) read_edge_weight(line, options);
  }
}

}  // namespace

Graph read_metis(std::string_view text, const ReadOptions& options) {
  require_plain_text(text);
  const Header header = take_header(text);
  Graph graph{static_cast<std::size_t>(header.nodes), {}, {}};
  std::uint32_t node = 0;
  std::vector<double> first_extras;
  while (std::optional<Tokens> line = next_line(text)) {
    if (node < header.nodes) {
      read_node_values(*line, header, options, first_extras, graph);
      read_neighbors(*line, node++, header, options, graph);
    } else if (!line->at_end()) {
      refuse_at(line->position(),
                "there are more lines than the header's {} nodes; a blank line "
                "counts as a node without neighbours",
                header.nodes);
    }
  }
  if (graph.edge_ends.size() != 4 * header.edges ||
      (header.node_weights > 0 && node < header.nodes)) {
    refuse_at(text,
              "the file is cut off or its header is wrong: it lists {} of {} nodes "
              "and {} of {} neighbours",
              node, header.nodes, graph.edge_ends.size() / 2, 2 * header.edges);
  }
  if (!is_symmetric(graph)) refuse("some edges are listed at only one of their ends");
  return graph;
}

constinit const FileDialect metis_files{
    "metis", graph_family, ".graph .mgraph .metis",
    [](std::string_view start, const ReadOptions&) { return trimmed(start).starts_with('%'); },
    parse_graph<read_metis>};

}  // namespace wcoreset::io
