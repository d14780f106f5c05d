#include "report/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "report/markup.hpp"

namespace wcoreset::report {
namespace {

constexpr std::string_view stylesheet =
#include "page_css.inc"
    ;

std::string list_of(const std::vector<std::string>& names) {
  constexpr std::size_t most_named = 3;
  std::string html;
  for (std::size_t k = 0; k < std::min(names.size(), most_named); ++k) {
    html += (k > 0 ? ", " : "") + as_text(names[k]);
  }
  if (names.size() > most_named) html += " and " + whole(names.size() - most_named) + " more";
  return html;
}

/// The instances within the limit are not searched to the end, so the limit is all that is known.
std::string worst_case(const Coverage& coverage, double limit) {
  return coverage.beyond.empty() ? "&le;&nbsp;" + rounded_up(limit)
                                 : rounded_up(coverage.beyond.back());
}

double median(const Coverage& coverage) { return coverage.sampled[coverage.sampled.size() / 2]; }

std::string tile(std::string_view style, std::string_view label, std::string_view figure,
                 std::string_view detail) {
  return fmt::format(R"(<div class="tile {}"><span>{}</span><b>{}</b><span>{}</span></div>)", style,
                     label, figure, detail);
}

std::string header(const Findings& findings) {
  const CoresetTree& tree = findings.tree;
  const auto& [coreset, uniform] = findings.input.coverage;
  const std::uint64_t size = tree.nodes.size();
  const std::uint64_t outliers = std::ranges::count_if(tree.nodes, is_outlier);
  const Comparison& comparison = tree.settings.comparison;
  std::string html = fmt::format(
      "<header><p>wcoreset report on {}</p><h1>{} of {} instances, all within {}</h1>"
      "<p>Selected from {}. Distances are 2-Wasserstein{}, {}.</p>\n<div class=\"tiles\">",
      as_text(findings.result_name), whole(size), whole(tree.count), rounded_up(tree.radius()),
      list_of(findings.input_names), comparison.metric == "rwd" ? " up to rigid motion" : "",
      comparison.normalize      ? "after scaling every instance to a common size"
      : findings.run.distortion ? "between embeddings"
                                : "in the units of the coordinates");

  html += tile("coreset", "Radius", rounded_up(tree.radius()), "certified for every instance");
  html += tile("uniform", "Uniform sample", worst_case(uniform, findings.limit),
               fmt::format("radius; {} beyond {}", whole(uniform.beyond.size()),
                           rounded_up(findings.limit)));
  html += tile("", "Median distance", rounded(median(coreset)),
               "uniform sample: " + rounded(median(uniform)));
  html += tile("", "Outliers", percent(outliers, size), "of the centres stand alone");
  return html + "</div></header>\n";
}

std::string radius_chart(const Findings& findings) {
  const Point result{static_cast<double>(findings.tree.nodes.size()), findings.tree.radius()};
  Compared<std::vector<Point>> lines;
  double low = result.y, high = result.y;
  for (const auto& [size, radius] : findings.curve) {
    lines.coreset.push_back({static_cast<double>(size), radius.coreset});
    lines.uniform.push_back({static_cast<double>(size), radius.uniform});
    low = std::min({low, radius.coreset, radius.uniform});
    high = std::max({high, radius.coreset, radius.uniform});
  }
  const bool steep = low > 1e-3 * high && 4 * low < high;
  Chart chart({"size (log scale)", lines.coreset.front().x, lines.coreset.back().x, true},
              {steep ? "radius (log scale)" : "radius", (steep ? 0.8 : 0.96) * low,
               (steep ? 1.1 : 1.02) * high, steep});
  const auto plot = [&](const std::vector<Point>& points, std::string_view style) {
    chart.line(points, style);
    for (const Point& point : points) {
      chart.marker(point, style,
                   fmt::format("size {:.0f}, radius {}", point.x, rounded_up(point.y)));
    }
  };
  plot(lines.uniform, "uniform");
  plot(lines.coreset, "coreset");
  chart.marker(result, "result", "this result");
  chart.key("coreset", "farthest first");
  chart.key("uniform", "uniform sample");
  chart.key("result", "this result");
  return chart.figure("Distance of the worst-covered instance");
}

std::string radius_section(const Findings& findings) {
  const auto& curve = findings.curve;
  const auto own =
      std::ranges::find(curve, findings.tree.nodes.size(), &CurvePoint::size) - curve.begin();
  std::vector<Row> rows{{"Size", "Farthest first", "Uniform"}};
  for (std::ptrdiff_t k = 0; k < std::ssize(curve); ++k) {
    if (k < own - 12 || (k < own && (own - k) % 3 != 0)) continue;
    const auto& [size, radius] = curve[k];
    rows.push_back({k == own ? "<b>" + whole(size) + "</b>" : whole(size),
                    rounded_up(radius.coreset), rounded_up(radius.uniform)});
  }
  return section(
      "radius", "Radius against size",
      "<p>Read off the size that a radius needs. Where the curve is flat, more centres buy little; "
      "at a cliff, the last of a group of unusual instances has got a centre.</p>"
      "<div class=\"wide-narrow\">" +
          radius_chart(findings) + table(rows) + "</div>" +
          note(fmt::format(
              "Measured for this page, over all {} instances. Both curves start from the same "
              "random sample of {}; one covers the farthest instance again and again, the other "
              "adds random ones. At each size the farthest instances are searched until the radius "
              "holds still. A build of that size makes other choices, so its radius will differ "
              "a little.",
              whole(findings.tree.count), whole(starting_size(curve)))));
}

/// From the nearest sampled instance that is no centre to the limit, or to where `end` puts the end
/// of either side.
Axis distance_axis(const Trial& trial, double limit, double (*end)(const Coverage&)) {
  double low = limit, high = limit;
  for (const Coverage* coverage : {&trial.coverage.coreset, &trial.coverage.uniform}) {
    const auto first = std::ranges::upper_bound(coverage->sampled, 0.0);
    if (first != coverage->sampled.end()) low = std::min(low, *first);
    high = std::max(high, end(*coverage));
  }
  const double margin = 0.06 * (high - low);
  return {"distance to the nearest centre", std::max(0.0, low - margin), high + margin};
}

double end_of_bulk(const Coverage& coverage) {
  return coverage.sampled[coverage.sampled.size() * 95 / 100];
}

double end_of_tail(const Coverage& coverage) {
  return coverage.beyond.empty() ? 0 : coverage.beyond.back();
}

Chart comparison_chart(const Axis& distance, const Axis& amount, double limit) {
  Chart chart(distance, amount);
  chart.vertical_rule(limit);
  chart.key("coreset", "coreset");
  chart.key("uniform", "uniform sample");
  chart.key("rule", rounded_up(limit));
  return chart;
}

std::string histogram(const Trial& trial, double limit) {
  constexpr std::size_t bins = 32;
  const Axis axis = distance_axis(trial, limit, end_of_bulk);
  const auto shares = [&](const Coverage& coverage) {
    std::vector<double> heights(bins);
    for (const double distance : coverage.sampled) {
      if (distance == 0 || distance > axis.high) continue;
      const auto bin = static_cast<std::size_t>(axis.at(distance) / 100 * bins);
      heights[std::min(bin, bins - 1)] += 100 / static_cast<double>(coverage.sampled.size());
    }
    return heights;
  };
  const auto coreset = shares(trial.coverage.coreset), uniform = shares(trial.coverage.uniform);
  const double top = std::max(std::ranges::max(coreset), std::ranges::max(uniform));
  Chart chart = comparison_chart(axis, {"% of the sampled instances", 0, 1.08 * top}, limit);
  chart.bins(uniform, "uniform");
  chart.bins(coreset, "coreset");
  return chart.figure("The bulk, without its tail");
}

/// How many instances are at least so far: counted beyond the limit, and scaled up from the sample
/// within it.
std::vector<Point> tail_of(const Coverage& coverage, std::uint64_t count, double limit) {
  const auto within = std::ranges::upper_bound(coverage.sampled, limit) - coverage.sampled.begin();
  std::vector<Point> steps;
  auto left = static_cast<double>(count);
  const auto pass = [&](double distance, double instances) {
    steps.push_back({distance, left});
    steps.push_back({distance, left -= instances});
  };
  pass(0, 0);
  for (const double distance : std::span(coverage.sampled).first(within)) {
    pass(distance,
         static_cast<double>(count - coverage.beyond.size()) / static_cast<double>(within));
  }
  left = static_cast<double>(coverage.beyond.size());
  pass(limit, 0);
  for (const double distance : coverage.beyond) pass(distance, 1);
  return steps;
}

std::string tail_chart(const Trial& trial, double limit) {
  Chart chart = comparison_chart(distance_axis(trial, limit, end_of_tail),
                                 {"instances farther than that (log scale)", 0.6,
                                  1.5 * static_cast<double>(trial.count), true},
                                 limit);
  chart.line(tail_of(trial.coverage.uniform, trial.count, limit), "uniform");
  chart.line(tail_of(trial.coverage.coreset, trial.count, limit), "coreset");
  return chart.figure("The tail");
}

std::string trial_figures(const Trial& trial, double limit) {
  const auto row = [&](const std::string& label, const Coverage& coverage) {
    const auto& sampled = coverage.sampled;
    return Row{
        label,
        rounded(std::reduce(sampled.begin(), sampled.end()) / static_cast<double>(sampled.size())),
        rounded(median(coverage)), whole_and_percent(coverage.beyond.size(), trial.count),
        worst_case(coverage, limit)};
  };
  return "<div class=\"pair\">" + histogram(trial, limit) + tail_chart(trial, limit) + "</div>" +
         table({{"", "Mean", "Median", "Beyond " + rounded_up(limit), "Worst"},
                row("Coreset", trial.coverage.coreset),
                row("Uniform", trial.coverage.uniform)});
}

std::string distances_section(const Findings& findings) {
  const Trial& trial = findings.input;
  const bool is_loose = findings.limit < findings.tree.radius();
  return section(
      "distances", "Coreset against a uniform sample",
      fmt::format("<p>How far the input's instances are from the nearest of the {0} centres, and "
                  "from the nearest of {0} instances drawn at random. The selection aims at the "
                  "worst case, so the random ones may do as well or better on average.</p>",
                  whole(findings.tree.nodes.size())) +
          trial_figures(trial, findings.limit) +
          note(fmt::format(
              "The histogram, mean and median come from {} random instances, with the same wide "
              "search in both sets; an instance that was itself chosen counts as 0 and is in no "
              "bin. A sample misses rare instances, so right of the dashed line, at {}, the tail "
              "counts all {}: each either has a certificate within that line or got the wide "
              "search. All distances are upper bounds: a search can miss the nearest centre, even "
              "one that the build found. With this size and these settings, <code>build --method "
              "uniform --seed {}</code> selects the same uniform sample.",
              whole(trial.coverage.coreset.sampled.size()),
              is_loose ? "the radius that farthest first reaches with as many centres"
                       : "the certified radius",
              whole(trial.count), findings.uniform_seed)));
}

std::string held_out_section(const Findings& findings) {
  if (!findings.held_out) return {};
  const Trial& trial = *findings.held_out;
  return section(
      "held-out", "Held-out instances",
      fmt::format("<p>The same two sets of centres, seen from the {} instances of {}. The "
                  "certified radius does not extend to these.</p>",
                  whole(trial.count), list_of(findings.held_out_names)) +
          trial_figures(trial, findings.limit) +
          note(fmt::format("The histogram, mean and median come from {} of them. Right of the "
                           "dashed line the tail counts all.",
                           whole(trial.coverage.coreset.sampled.size()))));
}

std::string merge_section(const RunReport& run) {
  if (run.levels.empty()) return {};
  std::vector<Row> rows{{"Level", "Candidates in", "Out", "Kept", "MB sent", "Seconds"}};
  for (const auto& [size_in, size_out, bytes, seconds] : run.levels) {
    rows.push_back({whole(rows.size()), whole(size_in), whole(size_out), percent(size_out, size_in),
                    fmt::format("{:.2f}", static_cast<double>(bytes) / 1e6),
                    fmt::format("{:.3f}", seconds)});
  }
  return section(
      "merge", "Merge levels",
      fmt::format("<p>{} ranks sent their candidates up a merge tree with a fan-in of {}. Level 1 "
                  "is next to the ranks, and the last level is the root.</p>",
                  whole(run.ranks), whole(run.fan_in)) +
          table(rows) +
          note("Candidates and bytes are sums over a level's nodes and over all rounds. The "
               "seconds are those of its busiest node."));
}

std::string run_section(const Findings& findings) {
  const RunReport& run = findings.run;
  std::string list;
  const auto add = [&](std::string_view name, std::string_view value) {
    list += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", name, value);
  };
  add("format", as_text(run.format));
  add("checksum", fmt::format("{:016x}", findings.tree.checksum));
  if (!run.stream_state.empty()) add("stream", as_text(run.stream_state));
  add("ranks &times; threads", fmt::format("{} &times; {}", run.ranks, run.threads));
  add("seconds", fmt::format("{:.1f}", run.seconds.back().second));
  if (run.distortion) add("mean distortion", rounded(*run.distortion));
  for (const auto& [option, value] : named_values(findings.tree.settings)) {
    add(option, as_text(value));
  }
  return section("run", "The run", "<dl>" + list + "</dl>");
}

}  // namespace

std::string page(const Findings& findings) {
  const std::string head = fmt::format(
      R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>wcoreset: {} of {} instances</title>
<style>
{}</style></head>
)",
      whole(findings.tree.nodes.size()), whole(findings.tree.count), stylesheet);
  return head + "<body>" + header(findings) + "<main>" + radius_section(findings) +
         distances_section(findings) + held_out_section(findings) + weights_section(findings) +
         gallery_section(findings) + tree_section(findings.tree) + merge_section(findings.run) +
         run_section(findings) + "</main></body></html>\n";
}

}  // namespace wcoreset::report
