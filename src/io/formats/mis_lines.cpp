// ML4CO-Kit's graphs: u v u v ... [weights w0 w1 ...] [label b0 b1 ...], with nodes from 0.

#include <algorithm>

#include "io/attributes.hpp"
#include "io/embedded.hpp"
#include "io/failure.hpp"
#include "io/formats/graphs.hpp"
#include "io/line_format.hpp"

namespace wcoreset::io {
namespace {

class MisLines final : public LineFormat {
 public:
  static constexpr std::string_view format_name = "mis-lines";

  static bool recognises(std::string_view line) {
    Tokens tokens(line);
    while (as_number(tokens.peek())) tokens.word();
    return (tokens.accept("weights") || tokens.accept("label")) &&
           (tokens.at_end() || as_number(tokens.peek()));
  }

  explicit MisLines(const LineContext& context)
      : LineFormat(context),
        parts_{has_keyword(context.first_line, "weights"),
               has_keyword(context.first_line, "label")} {}

  [[nodiscard]] std::string_view name() const override { return format_name; }
  [[nodiscard]] std::string layout() const override {
    return fmt::format("{} {} weights, {} labels", name(), parts_.weights ? "with" : "without",
                       parts_.labels ? "with" : "without");
  }

 private:
  [[nodiscard]] Instance parse(std::string_view line, Slots* /*slots*/) const override {
    return embedded(read_mis_line(line, parts_, options()), options());
  }

  MisLineParts parts_;
};

/// Whether 'weights' belongs to the edges, as in ML4CO-Kit's max-cut files. Without labels it may
/// also belong to a graph whose last nodes are isolated, which `--format` can state.
bool has_edge_weights(const Graph& graph, std::size_t connected_count, MisLineParts parts,
                      const ReadOptions& options) {
  if (!parts.weights || 2 * graph.masses.size() != graph.edge_ends.size()) return false;
  if (parts.labels) return graph.masses.size() != graph.node_count;
  const bool is_unweighted = is_inactive(Attribute::edge_weight, graph.masses);
  return options.format.empty() && graph.node_count > (is_unweighted ? 2 : 1) * connected_count;
}

}  // namespace

Graph read_mis_line(std::string_view line, MisLineParts parts, const ReadOptions& options) {
  Graph graph;
  Tokens tokens(line);
  graph.edge_ends.reserve(std::min<std::size_t>(line.size() / 2, 1U << 16U));
  tokens.ids(graph.edge_ends);
  const std::size_t joined = graph.edge_ends.empty() ? 0 : std::ranges::max(graph.edge_ends) + 1;
  graph.node_count = joined;
  if (accept_part(tokens, "weights", parts.weights)) {
    tokens.numbers(graph.masses);
    graph.node_count = graph.masses.size();
  }
  if (accept_part(tokens, "label", parts.labels)) {
    std::vector<double> labels;
    tokens.numbers(labels);
    graph.node_count = labels.size();
  }
  tokens.expect_end();
  if (!options.skip_input_checks && has_edge_weights(graph, joined, parts, options)) {
    throw InputError(
        describe_unsupported("'weights', with one value for each edge,", Attribute::edge_weight));
  }
  if (graph.node_count < joined || (parts.weights && graph.masses.size() != graph.node_count)) {
    refuse("the line is cut off or damaged: it has weights or labels for {} of {} nodes",
           parts.weights ? std::min(graph.node_count, graph.masses.size()) : graph.node_count,
           std::max({joined, graph.node_count, graph.masses.size()}));
  }
  return graph;
}

constinit const LineDialect mis_lines = line_dialect<MisLines>();

}  // namespace wcoreset::io
