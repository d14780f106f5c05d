// DIMACS graphs and formulas: `c` comments, a `p` line, and then edges or clauses.

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <optional>

#include "io/embedded.hpp"
#include "io/failure.hpp"
#include "io/file_dialect.hpp"
#include "io/formats/graphs.hpp"
#include "io/limits.hpp"

namespace wcoreset::io {
namespace {

constexpr std::int64_t most_edges = max_values / 2;

/// Removes lines from `text` up to the next that is neither blank nor a comment.
std::optional<Tokens> next_statement(std::string_view& text) {
  while (!text.empty()) {
    Tokens tokens(take_line(text));
    if (tokens.at_end()) continue;
    const char first = *tokens.position();
    if (first != 'c' && first != 'C' && first != '#') return tokens;
  }
  return std::nullopt;
}

/// What the `p` line calls the problem; empty if the text does not start with such a line.
std::string problem_of(std::string_view text) {
  std::optional<Tokens> line = next_statement(text);
  return line && line->accept("p") ? lower_case(line->word()) : "";
}

bool is_graph(std::string_view problem) {
  return problem == "edge" || problem == "edges" || problem == "col";
}

/// Removes everything up to the `p` line from `text`, and returns that line's numbers.
Tokens take_header(std::string_view& text, bool expected, std::string_view example) {
  require_plain_text(text);
  std::optional<Tokens> line = next_statement(text);
  if (!line) refuse("the file lacks the line '{}'", example);
  if (!expected) line->unexpected(fmt::format("the line '{}'", example));
  line->word();
  line->word();
  return *line;
}

void join(Graph& graph, std::size_t u, std::size_t v) {
  if (graph.edge_ends.size() == max_values) refuse("the graph has more than {} edges", most_edges);
  graph.edge_ends.push_back(u);
  graph.edge_ends.push_back(v);
}

/// Joins every two nodes that hold opposite literals.
void join_contradictions(Graph& graph, const std::vector<std::int64_t>& literals) {
  std::vector<std::uint32_t> nodes(literals.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  const auto literal_of = [&](std::uint32_t node) { return literals[node]; };
  std::ranges::sort(nodes, {}, literal_of);
  for (const std::uint32_t node : nodes) {
    if (literals[node] > 0) break;
    for (const std::uint32_t other :
         std::ranges::equal_range(nodes, -literals[node], {}, literal_of)) {
      join(graph, node, other);
    }
  }
}

}  // namespace

Graph read_dimacs_graph(std::string_view text, const ReadOptions& options) {
  Tokens header = take_header(text, is_graph(problem_of(text)), "p edge NODES EDGES");
  const std::int64_t nodes = header.integer("the number of nodes", 1, max_points);
  const auto promised =
      static_cast<std::size_t>(header.integer("the number of edges", 0, most_edges));
  header.expect_end();
  Graph graph{static_cast<std::size_t>(nodes), {}, {}};
  while (std::optional<Tokens> line = next_statement(text)) {
    if (line->accept("n")) {
      graph.masses.resize(nodes, 1);
      const std::int64_t node = line->integer("a node", 1, nodes);
      graph.masses[node - 1] = line->number("the node's weight");
    } else {
      line->expect("e");
      const std::int64_t first = line->integer("a node", 1, nodes);
      join(graph, first - 1, line->integer("a node", 1, nodes) - 1);
      if (!line->at_end()) read_edge_weight(*line, options);
    }
    line->expect_end();
  }
  // Some files count each edge twice, whether or not they list it twice.
  const std::size_t listed = graph.edge_ends.size() / 2;
  if (listed < promised && 2 * listed != promised) {
    refuse_at(text, "the file is cut off: it lists {} of {} edges", listed, promised);
  }
  return graph;
}

Graph read_cnf(std::string_view text, const ReadOptions& /*options*/) {
  Tokens header = take_header(text, problem_of(text) == "cnf", "p cnf VARIABLES CLAUSES");
  const std::int64_t variables = header.integer("the number of variables", 1, max_points);
  const std::int64_t promised = header.integer("the number of clauses", 1, max_points);
  header.expect_end();

  Graph graph;
  std::vector<std::int64_t> literals;
  std::int64_t clauses = 0;
  std::size_t clause_start = 0;
  for (auto line = next_statement(text); line && *line->position() != '%';
       line = next_statement(text)) {
    while (!line->at_end()) {
      const std::int64_t literal = line->integer("a literal", -variables, variables);
      if (literal == 0) {
        clause_start = literals.size();
        continue;
      }
      if (literals.size() == max_points)
        refuse("the formula has more than {} literals", max_points);
      if (clause_start == literals.size()) ++clauses;
      for (std::size_t node = clause_start; node < literals.size(); ++node) {
        join(graph, node, literals.size());
      }
      literals.push_back(literal);
    }
  }
  if (clauses != promised) {
    refuse_at(text, "the file is cut off or its header is wrong: it has {} clauses, not {}",
              clauses, promised);
  }
  graph.node_count = literals.size();
  join_contradictions(graph, literals);
  return graph;
}

constinit const FileDialect dimacs_files{
    "dimacs", graph_family, ".col .clq .mis .dimacs",
    [](std::string_view start, const ReadOptions&) { return is_graph(problem_of(start)); },
    parse_graph<read_dimacs_graph>};

constinit const FileDialect cnf_files{
    "cnf", graph_family, ".cnf",
    [](std::string_view start, const ReadOptions&) { return problem_of(start) == "cnf"; },
    parse_graph<read_cnf>};

}  // namespace wcoreset::io
