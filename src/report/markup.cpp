#include "report/markup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace wcoreset::report {
namespace {

/// So many labels fit side by side on a phone.
constexpr std::size_t most_ticks = 6;

std::vector<double> multiples_within(const Axis& axis, double step) {
  std::vector<double> ticks;
  const double first = std::ceil(axis.low / step - 1e-9);
  for (int k = 0; (first + k) * step <= axis.high + 1e-9 * step; ++k) {
    ticks.push_back((first + k) * step);
  }
  return ticks;
}

std::vector<double> linear_ticks(const Axis& axis) {
  const double unit = std::pow(10, std::floor(std::log10(axis.high - axis.low)) - 1);
  for (const double step : {2, 5, 10}) {
    auto ticks = multiples_within(axis, step * unit);
    if (ticks.size() <= most_ticks) return ticks;
  }
  return multiples_within(axis, 20 * unit);
}

std::vector<double> ticks_of(const Axis& axis) {
  if (!axis.logarithmic) return linear_ticks(axis);
  const double decades = std::log10(axis.high / axis.low);
  const std::vector<double> leads = decades <= 2   ? std::vector<double>{1, 2, 5}
                                    : decades <= 3 ? std::vector<double>{1, 3}
                                                   : std::vector<double>{1};
  const Axis powers{{}, std::floor(std::log10(axis.low)), std::log10(axis.high)};
  std::vector<double> ticks;
  for (const double power : multiples_within(powers, std::ceil(decades / most_ticks))) {
    for (const double lead : leads) {
      const double tick = lead * std::pow(10, power);
      if (tick >= axis.low && tick <= axis.high) ticks.push_back(tick);
    }
  }
  return ticks;
}

std::string tick_label(double value) {
  if (value >= 1e6) return fmt::format("{:.4g}M", value / 1e6);
  if (value >= 1e3) return fmt::format("{:.4g}k", value / 1e3);
  return fmt::format("{:.4g}", std::abs(value));
}

/// Gives an axis of one value, such as all radii 0, some length.
Axis opened(Axis axis) {
  if (axis.high <= axis.low * (1 + 1e-6)) axis.high = axis.low > 0 ? 2 * axis.low : 1;
  return axis;
}

/// Circles whose areas show the masses. If these differ, the heaviest is a square on top.
std::string dots_in(const std::vector<Dot>& dots, const Window& window, std::string_view style) {
  const Dot& heaviest = *std::ranges::max_element(dots, {}, &Dot::weight);
  const bool has_masses = heaviest.weight > 1 + 1e-9;
  const double unit = std::clamp(24 / std::sqrt(static_cast<double>(dots.size())), 1.2, 3.2);
  const auto radius = [&](const Dot& dot) { return std::min(unit * std::sqrt(dot.weight), 11.0); };
  const double scale = window.span > 0 ? 178 / window.span : 0;
  const auto place = [&](const Dot& dot) {
    return Point{scale * (dot.x - window.middle.x), scale * (window.middle.y - dot.y)};
  };
  std::string svg = fmt::format(R"(<g class="{}">)", style);
  for (std::size_t k = 0; k < dots.size(); k += 1 + (dots.size() - 1) / most_dots) {
    if (has_masses && &dots[k] == &heaviest) continue;
    const auto [x, y] = place(dots[k]);
    svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}"/>)", x, y, radius(dots[k]));
  }
  if (has_masses) {
    const auto [x, y] = place(heaviest);
    const double side = std::sqrt(std::numbers::pi) * radius(heaviest);
    svg += fmt::format(R"(<rect x="{0:.1f}" y="{1:.1f}" width="{2:.1f}" height="{2:.1f}"/>)",
                       x - side / 2, y - side / 2, side);
  }
  return svg + "</g>";
}

}  // namespace

std::string as_text(std::string_view text) {
  std::string html = R"(<bdi class="name">)";
  for (const char letter : text) {
    const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    html += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return html + "</bdi>";
}

std::string whole(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", whole(number / 1000), number % 1000);
}

std::string rounded(double number) {
  if (number == 0 || (number >= 999.95 && number < 1e15)) return whole(std::llround(number));
  return fmt::format("{:#.4g}", number);
}

std::string rounded_up(double bound) {
  if (bound == 0) return rounded(bound);
  const double unit = std::min(1.0, std::pow(10, std::floor(std::log10(bound)) - 3));
  return rounded(std::ceil(bound / unit) * unit);
}

std::string percent(std::uint64_t part, std::uint64_t all) {
  const double value = 100 * static_cast<double>(part) / static_cast<double>(all);
  if (part == 0 || part == all) return fmt::format("{:.0f}%", value);
  if (value < 0.01) return "&lt;0.01%";
  if (value > 99.9) return "&gt;99.9%";
  return fmt::format("{:.{}f}%", value, value < 1 ? 2 : 1);
}

std::string whole_and_percent(std::uint64_t part, std::uint64_t all) {
  if (part == 0) return whole(part);
  return fmt::format("{} <small>({})</small>", whole(part), percent(part, all));
}

std::string table(const std::vector<Row>& rows) {
  std::string html = R"(<div class="table"><table>)";
  for (const Row& row : rows) {
    html += "<tr>";
    for (const std::string& cell : row) {
      html += fmt::format("<{0}>{1}</{0}>", &row == &rows.front() ? "th" : "td", cell);
    }
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

std::string section(std::string_view id, std::string_view title, std::string_view body) {
  return fmt::format("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", id, title, body);
}

std::string note(std::string_view text) { return fmt::format("<p class=\"note\">{}</p>\n", text); }

double Axis::at(double value) const {
  if (high <= low) return 0;
  value = std::clamp(value, low, high);
  return 100 * (logarithmic ? std::log(value / low) / std::log(high / low)
                            : (value - low) / (high - low));
}

Chart::Chart(Axis x, Axis y) : x_(opened(std::move(x))), y_(opened(std::move(y))) {}

void Chart::line(std::span<const Point> points, std::string_view style) {
  paths_ += fmt::format(R"(<polyline class="line {}" points=")", style);
  std::string last;
  for (const auto& [x, y] : points) {
    // A long tail has thousands of points that no screen tells apart.
    std::string next = fmt::format("{:.1f},{:.1f} ", x_.at(x), 100 - y_.at(y));
    if (next != last) paths_ += next;
    last = std::move(next);
  }
  paths_ += "\"/>";
}

void Chart::bins(std::span<const double> heights, std::string_view style) {
  paths_ += fmt::format(R"(<path class="bins {}" d="M0,100)", style);
  for (std::size_t k = 0; k < heights.size(); ++k) {
    paths_ += fmt::format("V{:.2f}H{:.2f}", 100 - y_.at(heights[k]),
                          100 * static_cast<double>(k + 1) / static_cast<double>(heights.size()));
  }
  paths_ += "V100\"/>";
}

void Chart::marker(Point point, std::string_view style, std::string_view tooltip) {
  marks_ += fmt::format(
      R"(<circle class="marker {}" cx="{:.1f}%" cy="{:.1f}%" r="{}"><title>{}</title></circle>)",
      style, x_.at(point.x), 100 - y_.at(point.y), style == "result" ? 7 : 3, tooltip);
}

void Chart::vertical_rule(double x) {
  marks_ += fmt::format(R"(<line class="rule" x1="{0:.1f}%" x2="{0:.1f}%" y2="100%"/>)", x_.at(x));
}

void Chart::key(std::string_view style, std::string_view label) {
  legend_ += fmt::format(R"(<span class="key"><i class="{}"></i>{}</span> )", style, label);
}

std::string Chart::figure(std::string_view title) const {
  std::string grid;
  for (const double tick : ticks_of(y_)) {
    grid += fmt::format(R"(<line class="grid" x2="100%" y1="{0:.1f}%" y2="{0:.1f}%"/>)"
                        R"(<text class="y" x="-8" y="{0:.1f}%" dy="4">{1}</text>)",
                        100 - y_.at(tick), tick_label(tick));
  }
  for (const double tick : ticks_of(x_)) {
    grid += fmt::format(R"(<line class="grid" x1="{0:.1f}%" x2="{0:.1f}%" y2="100%"/>)"
                        R"(<text x="{0:.1f}%" y="100%" dy="18">{1}</text>)",
                        x_.at(tick), tick_label(tick));
  }
  return fmt::format(
      R"(<figure class="chart"><figcaption><b>{0}</b>{1}</figcaption><div class="plot">)"
      R"(<svg role="img" aria-label="{0}">{2}<text class="title" x="-44" y="-14">{3}</text>)"
      R"(<text x="50%" y="100%" dy="37">{4}</text><line class="base" x2="100%" y1="100%" y2="100%"/>)"
      R"(<svg viewBox="0 0 100 100" preserveAspectRatio="none">{5}</svg>{6}</svg></div></figure>)"
      "\n",
      title, legend_, grid, y_.title, x_.title, paths_, marks_);
}

std::string drawing(const std::vector<Dot>& dots, const std::vector<Dot>& behind,
                    const Window& window) {
  return fmt::format(R"(<svg class="drawing" viewBox="-100 -100 200 200" role="img" )"
                     R"(aria-label="{} points">{}{}</svg>)",
                     dots.size(), behind.empty() ? "" : dots_in(behind, window, "behind"),
                     dots_in(dots, window, behind.empty() ? "coreset" : "member"));
}

}  // namespace wcoreset::report
