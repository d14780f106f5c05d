// The stored formats: version 1 of the tree and of the checkpoint. Released files must stay
// readable, so a change to any `store` below needs a new version and a migration.
#include <algorithm>
#include <cereal/archives/portable_binary.hpp>
#include <numeric>
#include <sstream>
#include <unordered_set>

#include "io/results/sealed_file.hpp"
#include "wcoreset/core/place.hpp"
#include "wcoreset/io/results/checkpoint_file.hpp"
#include "wcoreset/io/results/output.hpp"
#include "wcoreset/io/results/tree_file.hpp"

namespace wcoreset {
namespace {

static_assert(sizeof(std::size_t) == 8, "cereal stores a number in the width that it has here");

constexpr results::Seal tree_seal{"WCS-TREE", 1};
constexpr results::Seal checkpoint_seal{"WCS-CKPT", 1};

/// One description of each type serves both directions. It does not use cereal's containers, which
/// allocate whatever length a file claims; here they grow only as their content arrives.
template <class Archive>
class Codec {
  static constexpr bool loading = Archive::is_loading::value;

 public:
  explicit Codec(Archive& archive) : archive_(archive) {}

  template <class... Values>
  void operator()(Values&... values) {
    (store(values), ...);
  }

  template <class Value>
  Codec& operator&(Value& value) {
    store(value);
    return *this;
  }

 private:
  template <class Number>
    requires std::is_arithmetic_v<Number>
  void store(Number& number) {
    archive_(number);
  }

  void store(bool& flag) {
    std::uint8_t byte = flag ? 1 : 0;
    store(byte);
    if constexpr (loading) flag = byte != 0;
  }

  template <class Number>
  void store(std::optional<Number>& optional) {
    bool present = optional.has_value();
    Number value = optional.value_or(0);
    (*this)(present, value);
    if (loading && present) optional = value;
  }

  template <class Sequence>
    requires requires(Sequence sequence) { sequence.resize(0); }
  void store(Sequence& sequence) {
    std::uint64_t size = sequence.size();
    store(size);
    if constexpr (loading) sequence.clear();
    for (std::uint64_t k = 0; k < size; ++k) {
      if constexpr (loading) sequence.resize(k + 1);
      store(sequence[k]);
    }
  }

  void store(std::pair<std::string, std::string>& pair) { (*this)(pair.first, pair.second); }

  /// Not through the constructor's result: scaling the masses again would change their last bits.
  void store(PointSet& points) {
    points.serialize(*this, 0);
    if constexpr (loading) points.check();
  }

  void store(Settings& settings) {
    Comparison& comparison = settings.comparison;
    ReadOptions& read = comparison.read;
    (*this)(read.format, read.dimension, read.embedding, read.embedding_dimension);
    (*this)(comparison.metric, comparison.normalize, comparison.sketch);
    (*this)(settings.method, settings.size, settings.radius, settings.ddim, settings.seed);
  }

  void store(TreeNode& node) {
    (*this)(node.index, node.name, node.parent, node.weight, node.radius, node.points, node.error,
            node.stored_centroid, node.stored_spread);
  }

  void store(CoresetTree& tree) {
    (*this)(tree.settings, tree.count, tree.checksum, tree.file, tree.low, tree.high, tree.nodes);
  }

  void store(Link& link) { (*this)(link.centre, link.estimate, link.distance); }

  void store(Standing& standing) {
    auto& [narrow, middle, wide] = standing.seen;
    (*this)(standing.best, standing.fallback, narrow, middle, wide, standing.tried);
  }

  void store(ItemPtr& item) {
    if constexpr (loading) item = std::make_shared<Item>();
    (*this)(item->index, item->origin.source, item->origin.position, item->origin.hash,
            item->shape.points, item->shape.error);
  }

  void store(Checkpoint& checkpoint) {
    SelectorState& state = checkpoint.state;
    Tally& tally = state.tally;
    (*this)(checkpoint.identity, state.stage, state.admitting, state.standings, checkpoint.centres);
    (*this)(tally.work.solves, tally.work.sketches, tally.work.signatures, tally.reduce_path,
            tally.merge_path, tally.rounds);
  }

  Archive& archive_;
};

template <class Value>
std::string encode(const Value& value) {
  std::ostringstream bytes;
  cereal::PortableBinaryOutputArchive archive(bytes);
  Codec{archive}(const_cast<Value&>(value));  // saving does not change it
  return std::move(bytes).str();
}

template <class Value>
Value decode(std::string_view payload) {
  try {
    std::istringstream bytes{std::string(payload)};
    cereal::PortableBinaryInputArchive archive(bytes);
    Value value;
    Codec{archive}(value);
    return value;
  } catch (const cereal::Exception&) {
    throw InputError("the stored data ends early");
  }
}

bool is_consistent(const CoresetTree& tree) {
  std::unordered_set<std::uint64_t> indices;
  std::uint64_t weight_left = tree.count;
  for (Slot slot = 0; slot < tree.nodes.size(); ++slot) {
    const TreeNode& node = tree.nodes[slot];
    if (node.index >= tree.count || !indices.insert(node.index).second) return false;
    if (node.parent != no_centre && node.parent >= slot) return false;
    if (node.weight == 0 || node.weight > weight_left) return false;
    if (node.stored_centroid.size() != node.points.dimension()) return false;
    if (!std::isfinite(node.radius + node.error) || node.radius < 0 || node.error < 0) return false;
    weight_left -= node.weight;
  }
  return weight_left == 0 && !tree.nodes.empty() && tree.file.starts_with("coreset") &&
         tree.file.find('/') == std::string::npos;
}

}  // namespace

double CoresetTree::radius() const {
  double largest = 0;
  for (const TreeNode& node : nodes) largest = std::max(largest, node.radius);
  return largest;
}

ReadOptions CoresetTree::read_options(const std::string& format, const std::string& labels) const {
  ReadOptions options = settings.comparison.read;
  options.format = format;
  options.labels = labels;
  return options;
}

std::vector<Slot> CoresetTree::input_order() const {
  std::vector<Slot> slots(nodes.size());
  std::iota(slots.begin(), slots.end(), 0);
  std::ranges::sort(slots, {}, [&](Slot slot) { return nodes[slot].index; });
  return slots;
}

void save_tree(const CoresetTree& tree, const std::filesystem::path& path) {
  results::write_sealed(path, tree_seal, encode(tree));
}

CoresetTree parse_tree(std::string_view payload) {
  auto tree = decode<CoresetTree>(payload);
  if (!is_consistent(tree)) throw InputError("the stored tree contradicts itself");
  return tree;
}

CoresetTree load_tree(const std::filesystem::path& folder) {
  return load_tree_file(folder / "tree.wct");
}

CoresetTree load_tree_file(const std::filesystem::path& path) {
  const std::string payload = results::read_sealed(path, tree_seal);
  return at_place([&] { return path.string(); }, [&] { return parse_tree(payload); });
}

void save_checkpoint(const Checkpoint& checkpoint, const std::filesystem::path& path) {
  write_whole(path, true, {}, [&](const std::filesystem::path& temporary) {
    results::write_sealed(temporary, checkpoint_seal, encode(checkpoint));
  });
}

Checkpoint parse_checkpoint(std::string_view payload) { return decode<Checkpoint>(payload); }

Checkpoint load_checkpoint(const std::filesystem::path& path) {
  return parse_checkpoint(results::read_sealed(path, checkpoint_seal));
}

}  // namespace wcoreset
