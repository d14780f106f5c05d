#include "wcoreset/io/results/summary.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "wcoreset/core/errors.hpp"
#include "wcoreset/io/results/text_file.hpp"

namespace wcoreset {
namespace {

using Json = nlohmann::ordered_json;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

std::string format_hash(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::uint64_t parse_hash(const Json& text) {
  return std::strtoull(text.get<std::string>().c_str(), nullptr, 16);
}

Json facts_of(const CoresetTree& tree) {
  return {{"count", tree.count},
          {"size", tree.nodes.size()},
          {"radius", tree.radius()},
          {"input_checksum", format_hash(tree.checksum)}};
}

Json settings_of(const Settings& settings) {
  const Comparison& comparison = settings.comparison;
  return {{"size", or_null(settings.size)},
          {"radius", or_null(settings.radius)},
          {"method", settings.method},
          {"metric", comparison.metric},
          {"seed", settings.seed},
          {"ddim", settings.ddim},
          {"normalize", comparison.normalize},
          {"sketch", comparison.sketch},
          {"embedding", comparison.read.embedding},
          {"embedding_dim", comparison.read.embedding_dimension}};
}

Json merge_tree_of(const RunReport& report) {
  Json levels = Json::array();
  for (const LevelStatistics& level : report.levels) {
    levels.push_back({{"size_in", level.size_in},
                      {"size_out", level.size_out},
                      {"bytes", level.bytes},
                      {"seconds", level.seconds}});
  }
  return {{"H", report.levels.size()},
          {"fan_in", report.fan_in},
          {"rounds", report.tally.rounds},
          {"levels", levels}};
}

}  // namespace

std::string summary_text(const CoresetTree& tree, const RunReport& report) {
  Json summary = facts_of(tree);
  summary["version"] = WCORESET_VERSION;
  summary["inputs"] = report.inputs;
  summary["format"] = report.format;
  summary["coreset"] = tree.file;
  if (report.distortion) summary["distortion"] = *report.distortion;
  if (!report.stream_state.empty()) summary["stream"] = report.stream_state;
  for (const auto& [name, count, checksum, first_hash] : report.added_inputs) {
    Json input{{"name", name}, {"count", count}, {"checksum", format_hash(checksum)}};
    if (first_hash) input["first_hash"] = format_hash(*first_hash);
    summary["added"].push_back(std::move(input));
  }
  summary["settings"] = settings_of(tree.settings);
  summary["ranks"] = report.ranks;
  summary["threads"] = report.threads;
  summary["merge"] = merge_tree_of(report);
  const Tally& tally = report.tally;
  summary["work"] = {{"solves", tally.work.solves},         {"sketches", tally.work.sketches},
                     {"signatures", tally.work.signatures}, {"total", tally.work.cost()},
                     {"reduce_path", tally.reduce_path},    {"merge_path", tally.merge_path}};
  for (const auto& [phase, seconds] : report.seconds) summary["timings"][phase] = seconds;
  return summary.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

InputHistory load_input_history(const std::filesystem::path& path) try {
  const Json summary = Json::parse(read_file(path));
  InputHistory history;
  for (const Json& name : summary.at("inputs")) history.paths.emplace_back(name.get<std::string>());
  for (const Json& input : summary.value("added", Json::array())) {
    history.added.push_back(
        {input.at("name"), input.at("count"), parse_hash(input.at("checksum"))});
    if (input.contains("first_hash"))
      history.added.back().first_hash = parse_hash(input["first_hash"]);
  }
  return history;
} catch (const Json::exception& error) {
  throw InputError(fmt::format("{}: {}", path.string(), error.what()));
}

void check_summary(const CoresetTree& tree, const std::filesystem::path& path) {
  const Json summary = Json::parse(read_file(path), nullptr, false);
  const Json facts = facts_of(tree);
  for (const auto& [key, value] : facts.items()) {
    if (summary.is_object() && summary.contains(key) && summary[key] == value) continue;
    throw InputError(fmt::format("{}: \"{}\" should be {}", path.string(), key, value.dump()));
  }
}

}  // namespace wcoreset
