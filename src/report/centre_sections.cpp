// The sections of the page that describe the centres: their weights, their looks and their tree.
#include <fmt/core.h>

#include <algorithm>

#include "report/markup.hpp"
#include "report/page.hpp"

namespace wcoreset::report {
namespace {

constexpr std::size_t levels_drawn = 5;

std::string weight_chart(const std::vector<std::uint64_t>& falling, std::uint64_t count) {
  const auto size = static_cast<double>(falling.size());
  const double mean = static_cast<double>(count) / size;
  std::vector<Point> steps;
  for (std::size_t k = 0; k < falling.size(); ++k) {
    if (k > 0 && falling[k] == falling[k - 1]) {
      steps.back().x += 1;
      continue;
    }
    steps.push_back({static_cast<double>(k), static_cast<double>(falling[k])});
    steps.push_back({static_cast<double>(k + 1), static_cast<double>(falling[k])});
  }
  Chart chart({"centres, heaviest first", 0, size},
              {"weight (log scale)", 0.7, 1.4 * static_cast<double>(falling.front()), true});
  chart.line(std::array{Point{0, mean}, Point{size, mean}}, "uniform");
  chart.line(steps, "coreset");
  chart.key("coreset", "coreset");
  chart.key("uniform", "equal weights");
  return chart.figure("Instances that a centre stands for");
}

/// Shows a run of unusual instances, such as one file among several.
std::string position_chart(const CoresetTree& tree) {
  const std::uint64_t bins = std::min<std::uint64_t>(tree.count, 40);
  const auto first_of = [&](std::uint64_t bin) { return (bin * tree.count + bins - 1) / bins; };
  std::vector<double> chosen(bins), outliers(bins);
  for (const TreeNode& node : tree.nodes) {
    const std::uint64_t bin = node.index * bins / tree.count;
    const double share = 100 / static_cast<double>(first_of(bin + 1) - first_of(bin));
    chosen[bin] += share;
    if (is_outlier(node)) outliers[bin] += share;
  }
  Chart chart({"index in the input", 0, static_cast<double>(tree.count)},
              {"% of the instances there", 0, 1.08 * std::ranges::max(chosen)});
  chart.bins(chosen, "coreset");
  chart.bins(outliers, "outlier");
  chart.key("coreset", "all centres");
  chart.key("outlier", "outliers");
  return chart.figure("Where the centres come from");
}

/// The smallest square around all the portraits of a ball.
Window window_of(const BallPortrait& ball) {
  Point low{infinity, infinity}, high{-infinity, -infinity};
  const auto include = [&](const Portrait& portrait) {
    for (const Dot& dot : portrait.dots) {
      low = {std::min(low.x, dot.x), std::min(low.y, dot.y)};
      high = {std::max(high.x, dot.x), std::max(high.y, dot.y)};
    }
  };
  include(ball.centre);
  std::ranges::for_each(ball.members, include);
  return {{(low.x + high.x) / 2, (low.y + high.y) / 2}, std::max(high.x - low.x, high.y - low.y)};
}

std::string ball_figures(const BallPortrait& ball, const CoresetTree& tree) {
  const auto figure = [](const std::string& svg, const Portrait& portrait,
                         const std::string& fact) {
    return fmt::format("<figure>{}<figcaption>{}<br>{}</figcaption></figure>\n", svg,
                       as_text(portrait.name), fact);
  };
  const Window window = window_of(ball);
  std::string html = figure(drawing(ball.centre.dots, {}, window), ball.centre,
                            fmt::format("<b>weight {}</b>, span&nbsp;{:.3g}",
                                        whole(tree.nodes[ball.slot].weight), window.span));
  for (const Portrait& member : ball.members) {
    html += figure(drawing(member.dots, ball.centre.dots, window), member,
                   "distance " + rounded(member.distance));
  }
  return html;
}

/// A ball with members gets a row to itself; lone centres share theirs.
std::string gallery_group(std::string_view title, std::string_view description,
                          const std::vector<BallPortrait>& balls, const CoresetTree& tree) {
  if (balls.empty()) return {};
  std::string html = fmt::format("<h3>{} <small>{}</small></h3>", title, description);
  html += "<div class=\"drawings\">";
  for (const BallPortrait& ball : balls) {
    if (&ball != &balls.front() && !ball.members.empty()) html += "</div><div class=\"drawings\">";
    html += ball_figures(ball, tree);
  }
  return html + "</div>";
}

std::string drawing_note(const Findings& findings) {
  const auto any_centre = [&](const auto& holds) {
    return std::ranges::any_of(findings.tree.nodes, holds, &TreeNode::points);
  };
  std::string text = fmt::format(
      "Members are the nearest, the middle and the farthest of their ball by its certificates. "
      "Each centre has its own scale; the span is the width of its drawing, which shows at most {} "
      "points of an instance.",
      most_dots);
  if (findings.tree.settings.comparison.sketch > 0) {
    text += " The points are those of the covers that <code>--sketch</code> made.";
  }
  if (any_centre([](const PointSet& points) { return !points.masses().empty(); })) {
    text +=
        " A point's area shows its mass. The square is the heaviest point, which in a CVRP "
        "instance is normally the depot.";
  }
  if (findings.run.distortion) {
    text += fmt::format(
        " Graphs and distance matrices appear as embeddings, whose mean distortion is {}.",
        rounded(*findings.run.distortion));
  }
  if (any_centre([](const PointSet& points) { return points.dimension() > 2; })) {
    text += " Points are projected on the centre's two principal axes.";
  }
  return note(text);
}

/// A node with all below it.
struct Branch {
  std::size_t level = 0;  ///< 0 for the children of the root
  std::uint64_t centres = 0;
  std::uint64_t instances = 0;
  std::uint64_t offset = 0;  ///< the instances to its left in the drawing
  std::uint64_t taken = 0;   ///< of its width, by the children placed so far
};

std::vector<Branch> branches_of(const CoresetTree& tree) {
  std::vector<Branch> branches(tree.nodes.size());
  Branch root;
  const auto parent_of = [&](std::size_t slot) -> Branch& {
    const Slot parent = tree.nodes[slot].parent;
    return parent == no_centre ? root : branches[parent];
  };
  // Parents come before their children.
  for (std::size_t slot = branches.size(); slot-- > 0;) {
    parent_of(slot).centres += ++branches[slot].centres;
    parent_of(slot).instances += branches[slot].instances += tree.nodes[slot].weight;
  }
  for (std::size_t slot = 0; slot < branches.size(); ++slot) {
    Branch& parent = parent_of(slot);
    branches[slot].level = &parent == &root ? 0 : parent.level + 1;
    branches[slot].offset = parent.offset + parent.taken;
    parent.taken += branches[slot].instances;
  }
  return branches;
}

std::string icicle(const CoresetTree& tree, const std::vector<Branch>& branches,
                   std::size_t depth) {
  constexpr std::size_t row_height = 34;
  const Axis axis{{}, 0, static_cast<double>(tree.count)};
  std::string svg;
  for (std::size_t slot = 0; slot < branches.size(); ++slot) {
    const Branch& branch = branches[slot];
    const double x = axis.at(static_cast<double>(branch.offset));
    const double width = axis.at(static_cast<double>(branch.instances));
    if (branch.level >= levels_drawn || width < 0.15) continue;
    const std::size_t y = branch.level * row_height;
    svg += fmt::format(R"(<rect class="level{}" x="{:.2f}%" y="{}" width="{:.2f}%" height="{}">)"
                       "<title>branch of instance {}; centres: {}, instances: {}</title></rect>",
                       branch.level, x, y, width, row_height - 2, tree.nodes[slot].index,
                       whole(branch.centres), whole(branch.instances));
    if (width < 5) continue;
    svg += fmt::format(R"(<text class="{}" x="{:.2f}%" y="{}">{:.0f}%</text>)",
                       width < 10 ? "small" : "", x + width / 2, y + 20, width);
  }
  return fmt::format(
      R"(<svg class="icicle" height="{}" role="img" aria-label="The top of the tree">{}</svg>)",
      std::min(depth, levels_drawn) * row_height, svg);
}

}  // namespace

std::string weights_section(const Findings& findings) {
  const CoresetTree& tree = findings.tree;
  std::vector<std::uint64_t> weights(tree.nodes.size());
  std::ranges::transform(tree.nodes, weights.begin(), &TreeNode::weight);
  std::ranges::sort(weights, std::greater{});
  std::size_t heavy = 0;
  for (std::uint64_t held = 0; 2 * held < tree.count; ++heavy) held += weights.at(heavy);
  const std::uint64_t outliers = std::ranges::count_if(tree.nodes, is_outlier);
  return section(
      "weights", "Weights and outliers",
      fmt::format("<p>A centre's weight is the number of instances in its ball, and an outlier is "
                  "a centre alone in its ball. Outliers make up {} of the coreset ({} of {}) and "
                  "{} of the input; the uniform sample has {} of them. The largest weight is {} "
                  "and the median is {}; half of the input belongs to {} of the centres.</p>",
                  percent(outliers, weights.size()), whole(outliers), whole(weights.size()),
                  percent(outliers, tree.count), whole(findings.outliers_in_uniform),
                  whole(weights[0]), whole(weights[weights.size() / 2]), whole(heavy)) +
          "<div class=\"pair\">" + weight_chart(weights, tree.count) + position_chart(tree) +
          "</div>" +
          note("An instance joins the first centre that is found close enough, so centres that "
               "are chosen late tend to be light, even if they are not unusual."));
}

std::string gallery_section(const Findings& findings) {
  const auto& [typical, rare, outliers] = findings.gallery;
  const CoresetTree& tree = findings.tree;
  return section(
      "centres", "Centres and their balls",
      "<p>Each <span class=\"coreset\">centre</span> is followed by <span class=\"member\">members"
      "</span> of its ball, aligned with it and drawn over it.</p>" +
          gallery_group("Typical", "heavy balls, starting with the heaviest", typical, tree) +
          gallery_group("Rare", "light balls that have members to show", rare, tree) +
          gallery_group("Outliers", "from the first chosen to the last", outliers, tree) +
          drawing_note(findings));
}

std::string tree_section(const CoresetTree& tree) {
  const std::vector<Branch> branches = branches_of(tree);
  const std::size_t depth = std::ranges::max(branches, {}, &Branch::level).level + 1;
  std::vector<Branch> levels(std::min(depth, levels_drawn + 1));
  for (std::size_t slot = 0; slot < branches.size(); ++slot) {
    Branch& level = levels[std::min(branches[slot].level, levels_drawn)];
    ++level.centres;
    level.instances += tree.nodes[slot].weight;
  }
  std::vector<Row> rows{{"Level", "Centres", "Their weight"}};
  for (const Branch& level : levels) {
    const bool is_rest = &level == &levels.back() && depth > levels.size();
    rows.push_back({whole(rows.size()) + (is_rest ? "&ndash;" + whole(depth) : ""),
                    whole(level.centres), whole_and_percent(level.instances, tree.count)});
  }
  return section(
      "tree", "The tree",
      fmt::format("<p>Every centre is a node with up to {} children; the depth is {}. A box is a "
                  "centre on one of the top levels, as wide as the share of the input in its ball "
                  "and all balls below it.</p>",
                  whole(tree_width(tree.settings.ddim)), whole(depth)) +
          "<div class=\"wide-narrow\">" + icicle(tree, branches, depth) + table(rows) + "</div>" +
          note("Branches with less than 0.15% of the input are not drawn."));
}

}  // namespace wcoreset::report
