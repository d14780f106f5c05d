// TSPLIB, DIMACS, CNF and METIS, and the embeddings of what they hold.

#include <algorithm>
#include <array>

#include "fuzz/exercise.hpp"
#include "io/formats/graphs.hpp"
#include "wcoreset/embedding/embedding.hpp"

namespace wcoreset::fuzz {
namespace {

void embed_both_ways(Graph graph, const EmbeddingOptions& options) {
  // A short header can ask for a million nodes, which would only slow the search.
  if (graph.node_count > 300) return;
  const PointSet points = embed(graph, options).points;
  for (std::uint32_t& node : graph.edge_ends) node = graph.node_count - 1 - node;
  std::ranges::reverse(graph.masses);
  if (embed(graph, options).points != points) throw std::logic_error("the numbering matters");
}

void read_every_way(std::string_view text) {
  ReadOptions options;
  options.format = "tsplib";
  options.embedding = std::array{"mds", "isomap", "laplacian"}[text.size() % 3];
  exercise(text, options);
  for (const auto read : {io::read_dimacs_graph, io::read_cnf, io::read_metis}) {
    accepted([&] { embed_both_ways(read(text, {}), embedding_options(options.embedding, 3)); });
  }
}

}  // namespace
}  // namespace wcoreset::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  wcoreset::fuzz::read_every_way(wcoreset::fuzz::as_text(data, size));
  return 0;
}
