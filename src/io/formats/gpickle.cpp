// A pickled networkx graph of any version: an object whose state has `_node` and `_adj`.

#include <cmath>
#include <unordered_map>

#include "io/attributes.hpp"
#include "io/failure.hpp"
#include "io/file_dialect.hpp"
#include "io/formats/graphs.hpp"
#include "io/limits.hpp"
#include "io/pickle_values.hpp"

namespace wcoreset::io {
namespace {

using pickle::Kind;
using pickle::Machine;
using pickle::Value;

/// Numbers the nodes, whose ids may be numbers, strings or tuples, in the order of a dictionary.
class NodeNumbers {
 public:
  NodeNumbers(const Machine& machine, std::span<const Value> pairs)
      : machine_(machine), pairs_(pairs) {}

  std::uint32_t operator()(Value id) {
    if (id.kind == Kind::integer && id.payload < pairs_.size() / 2) {
      const Value listed = pairs_[2 * id.payload];
      if (listed.kind == Kind::integer && listed.payload == id.payload) return id.payload;
    }
    if (by_key_.empty()) {
      for (std::size_t i = 0; i < pairs_.size(); i += 2) by_key_.emplace(key(pairs_[i]), i / 2);
    }
    const auto found = by_key_.find(key(id));
    if (found == by_key_.end()) refuse("the graph is damaged: it refers to a node that it lacks");
    return found->second;
  }

 private:
  /// The same for ids that Python finds equal, such as 1 and numpy.int64(1).
  [[nodiscard]] std::string key(Value id) const {
    constexpr std::size_t longest = 256;
    std::string text;
    const auto add = [&](Value part) {
      const std::optional<double> value = pickle::number(machine_, part);
      if (value && std::abs(*value) < 0x1p53) {
        append_number(text, *value);
      } else {
        pickle::encode(machine_, part, longest, text);
      }
      text += ',';
      if (text.size() > longest) refuse("a node's id is longer than {} bytes", longest);
    };
    if (id.kind != Kind::tuple) {
      add(id);
      return text;
    }
    for (const Value part : machine_.items(id)) add(part);
    return text + ')';
  }

  const Machine& machine_;
  std::span<const Value> pairs_;
  std::unordered_map<std::string, std::uint32_t> by_key_;
};

/// The keys and values of a dictionary in the graph's state; networkx 1 has no underscores.
std::span<const Value> table(const Machine& machine, Value state, std::string_view key) {
  std::optional<Value> found = machine.entry(state, key);
  if (!found) found = machine.entry(state, key.substr(1));
  if (!found || found->kind != Kind::dict) {
    refuse("the graph has no plain dictionary '{}'; if it is a view, pickle its copy()", key);
  }
  return machine.items(*found);
}

void read_weights(const Machine& machine, std::span<const Value> nodes, NodeNumbers& numbers,
                  Graph& graph) {
  std::size_t attributes = 0;
  for (std::size_t i = 0; i < nodes.size(); i += 2) {
    attributes += machine.items(nodes[i + 1]).size();
    if (attributes > 4 * max_values)
      refuse("the nodes have more than {} attributes", 2 * max_values);
    const std::optional<Value> weight = machine.entry(nodes[i + 1], "weight");
    if (!weight) continue;
    const std::optional<double> mass = pickle::number(machine, *weight);
    if (!mass) refuse("the weight of node {} is not a number", i / 2);
    graph.masses.resize(graph.node_count, 1);
    graph.masses[numbers(nodes[i])] = *mass;
  }
}

/// Rejects the attributes of nodes and edges that the embedding would ignore.
class AttributeChecker {
 public:
  explicit AttributeChecker(const Machine& machine) : machine_(machine) {}

  void check_node(Value attributes) { check_dictionary(attributes, false); }

  /// A multigraph has a dictionary of parallel edges in place of the attributes.
  void check_edge(Value attributes, bool is_multigraph) {
    if (!is_multigraph) return check_dictionary(attributes, true);
    const std::span<const Value> pairs = machine_.items(attributes);
    if (pairs.size() > 2)
      throw InputError(describe_unsupported("a parallel edge", Attribute::edge_weight));
    if (pairs.size() == 2) check_dictionary(pairs[1], true);
  }

 private:
  void check_dictionary(Value attributes, bool is_edge) {
    const std::span<const Value> pairs = machine_.items(attributes);
    attribute_count_ += pairs.size() / 2;
    if (attribute_count_ > 2 * max_values)
      refuse("the graph has more than {} attributes", 2 * max_values);
    for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
      const std::string_view name = machine_.text(pairs[i]).substr(0, max_name_length);
      if (!is_edge && name == "weight") continue;
      const Attribute attribute = classify(name, is_edge);
      const Value value = pairs[i + 1];
      if (attribute == Attribute::label || value.kind == Kind::none) continue;
      if (attribute == Attribute::unknown && !machine_.text(value).empty()) continue;
      const double number = pickle::number(machine_, value).value_or(NAN);
      if (is_inactive(attribute, {&number, 1})) continue;
      throw InputError(describe_unsupported(
          fmt::format("the {} attribute {}", is_edge ? "edge" : "node", excerpt(name)), attribute));
    }
  }

  /// Each value is checked alone, so no attribute can be accepted for being uniform.
  Attribute classify(std::string_view name, bool is_edge) {
    const auto [entry, is_new] = attributes_.try_emplace(name);
    if (is_new) entry->second = classify_attribute(name);
    const bool is_weight = entry->second == Attribute::node_weight ||
                           (entry->second == Attribute::cost && !has_label_prefix(name));
    if (!is_weight) return entry->second;
    return is_edge ? Attribute::edge_weight : Attribute::unknown;
  }

  static constexpr std::size_t max_name_length = 256;

  const Machine& machine_;
  std::unordered_map<std::string_view, Attribute> attributes_;
  std::size_t attribute_count_ = 0;
};

void check_attributes(const Machine& machine, Value state, bool is_multigraph) {
  AttributeChecker checker(machine);
  const std::span<const Value> nodes = table(machine, state, "_node");
  for (std::size_t i = 1; i < nodes.size(); i += 2) checker.check_node(nodes[i]);
  const std::span<const Value> adjacency = table(machine, state, "_adj");
  for (std::size_t i = 1; i < adjacency.size(); i += 2) {
    const std::span<const Value> edges = machine.items(adjacency[i]);
    for (std::size_t k = 1; k < edges.size(); k += 2) checker.check_edge(edges[k], is_multigraph);
  }
}

bool recognises(std::string_view start, const ReadOptions& /*options*/) {
  // The class comes first, after the protocol, a frame and the length of its name.
  constexpr std::size_t latest_start = 13;
  return start.starts_with('\x80') && start.substr(0, 32).find("networkx") <= latest_start;
}

}  // namespace

Graph read_gpickle(std::string_view bytes, const ReadOptions& options) {
  pickle::Instructions input(bytes);
  Machine machine(input);
  const Value root = machine.load();
  if (!input.at_end()) refuse("more data follows the graph; a file holds only one");
  if (!pickle::callee(machine, root).starts_with("networkx.") || machine.items(root).size() != 3) {
    refuse("the pickle does not hold a networkx graph");
  }
  const Value state = machine.items(root)[2];
  const std::span<const Value> adjacency = table(machine, state, "_adj");
  Graph graph{adjacency.size() / 2, {}, {}};
  if (graph.node_count > max_points) refuse("the graph has more than {} nodes", max_points);
  std::size_t ends = 0;
  for (std::size_t i = 1; i < adjacency.size(); i += 2) {
    if (adjacency[i].kind != Kind::dict)
      refuse("the neighbours of node {} are no dictionary", i / 2);
    ends += machine.items(adjacency[i]).size();
  }
  if (ends > max_values) refuse("the graph has more than {} edges", max_values / 4);

  NodeNumbers numbers(machine, adjacency);
  graph.edge_ends.reserve(ends);
  for (std::uint32_t node = 0; node < graph.node_count; ++node) {
    const std::span<const Value> neighbours = machine.items(adjacency[2 * node + 1]);
    for (std::size_t i = 0; i < neighbours.size(); i += 2) {
      graph.edge_ends.push_back(node);
      graph.edge_ends.push_back(numbers(neighbours[i]));
    }
  }
  read_weights(machine, table(machine, state, "_node"), numbers, graph);
  if (options.skip_input_checks) return graph;
  if (!is_symmetric(graph))
    throw InputError(describe_unsupported("the graph", Attribute::direction));
  check_attributes(machine, state,
                   pickle::callee(machine, root).find("Multi") != std::string::npos);
  return graph;
}

constinit const FileDialect gpickle_files{"gpickle", graph_family, ".gpickle", recognises,
                                          parse_graph<read_gpickle>};

}  // namespace wcoreset::io
