#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/findings.hpp"

// Strings that go in and come out are HTML. Text from outside must pass `as_text` first.
namespace wcoreset::report {

/// A name from outside, which stays text whatever it holds.
[[nodiscard]] std::string as_text(std::string_view text);

/// With commas between the thousands.
[[nodiscard]] std::string whole(std::uint64_t number);
/// To four significant digits.
[[nodiscard]] std::string rounded(double number);
/// The same for an upper bound, which must stay one.
[[nodiscard]] std::string rounded_up(double bound);
[[nodiscard]] std::string percent(std::uint64_t part, std::uint64_t all);
[[nodiscard]] std::string whole_and_percent(std::uint64_t part, std::uint64_t all);

using Row = std::vector<std::string>;
/// The first row is the head.
[[nodiscard]] std::string table(const std::vector<Row>& rows);
[[nodiscard]] std::string section(std::string_view id, std::string_view title,
                                  std::string_view body);
/// How a figure was measured.
[[nodiscard]] std::string note(std::string_view text);

struct Axis {
  std::string title;
  double low = 0;
  double high = 1;
  bool logarithmic = false;

  /// The place of a value on the axis, in percent.
  [[nodiscard]] double at(double value) const;
};

struct Point {
  double x;
  double y;
};

/// An SVG chart in percent of its size, so that it fits any width while its text keeps its size.
/// A `style` is a class of the stylesheet.
class Chart {
 public:
  Chart(Axis x, Axis y);

  void line(std::span<const Point> points, std::string_view style);
  /// A histogram whose bins divide the x axis evenly.
  void bins(std::span<const double> heights, std::string_view style);
  void marker(Point point, std::string_view style, std::string_view tooltip);
  void vertical_rule(double x);
  void key(std::string_view style, std::string_view label);

  [[nodiscard]] std::string figure(std::string_view title) const;

 private:
  Axis x_;
  Axis y_;
  std::string paths_;
  std::string marks_;
  std::string legend_;
};

/// A square of the plane.
struct Window {
  Point middle;
  double span;
};

/// Draws `dots` over the faint `behind`, which may be empty.
[[nodiscard]] std::string drawing(const std::vector<Dot>& dots, const std::vector<Dot>& behind,
                                  const Window& window);

/// A drawing of a larger instance thins it to about this many points.
inline constexpr std::size_t most_dots = 500;

}  // namespace wcoreset::report
