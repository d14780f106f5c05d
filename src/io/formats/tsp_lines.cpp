// x1 y1 ... xn yn [output t1 ... tn t1], as DIFUSCO, T2T, LEHD and ML4CO-Kit write them.
// "# dimension D" may follow the coordinates, as `generate` writes it.

#include <algorithm>
#include <cmath>
#include <set>

#include "io/failure.hpp"
#include "io/line_format.hpp"

namespace wcoreset::io {
namespace {

/// How often a tour repeats its first city at the end. The paper's writer does so twice.
std::size_t closing_stops(std::span<const std::uint32_t> tour) {
  std::size_t count = 0;
  while (count + 1 < tour.size() && tour[tour.size() - 1 - count] == tour.front()) ++count;
  return count;
}

/// A gap in a row would silently pair the following coordinates wrongly; padding does no harm.
void refuse_empty_cells(std::string_view numbers) {
  const std::size_t first = numbers.find_first_of("0123456789");
  if (first == numbers.npos) return;
  numbers = numbers.substr(first, numbers.find_last_of("0123456789") - first);
  for (const std::string_view gap : {",,", ";;"}) {
    if (numbers.find(gap) != numbers.npos) refuse("a cell between the coordinates is empty");
  }
}

/// Consumes "# dimension D" and gives D, or else 0.
std::size_t stated_dimension(Tokens& tokens) {
  Tokens rest = tokens;
  if (!rest.accept("#") || !rest.accept("dimension")) return 0;
  tokens = rest;
  return static_cast<std::size_t>(tokens.integer("the dimension", 1, max_dimension));
}

/// Whether pairs are as graph libraries list edges: without loops, using nearly every integer up
/// to their largest, and too regular for points on a small grid.
bool resemble_edges(std::span<const double> numbers) {
  constexpr std::size_t min_sorted_pairs = 10;
  constexpr std::size_t min_ascending_pairs = 16;
  // Among this many random points for each distinct integer, one would lie on the diagonal.
  constexpr std::size_t min_pairs_per_node = 10;
  constexpr double min_used_fraction = 0.9;
  const std::size_t pair_count = numbers.size() / 2;
  if (pair_count < min_sorted_pairs || numbers.size() % 2 != 0) return false;
  if (std::ranges::any_of(numbers, [](double x) { return x < 0 || x != std::floor(x); }))
    return false;
  bool is_sorted = true;
  bool is_ascending = true;
  std::set<std::pair<double, double>> pairs;
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    if (numbers[i] == numbers[i + 1]) return false;
    is_sorted &= i == 0 || numbers[i] >= numbers[i - 2];
    is_ascending &= numbers[i] < numbers[i + 1];
    pairs.emplace(numbers[i], numbers[i + 1]);
  }
  const bool is_symmetric = std::ranges::all_of(
      pairs, [&](const auto& pair) { return pairs.contains({pair.second, pair.first}); });
  const std::set<double> nodes(numbers.begin(), numbers.end());
  return static_cast<double>(nodes.size()) >= min_used_fraction * *nodes.rbegin() &&
         (is_sorted || ((is_ascending || is_symmetric) && pair_count >= min_ascending_pairs) ||
          pair_count >= min_pairs_per_node * nodes.size());
}

class TspLines final : public LineFormat {
 public:
  static constexpr std::string_view format_name = "tsp-lines";

  static bool recognises(std::string_view line) {
    return !trimmed(line).starts_with('[') && as_number(Tokens(line).peek());
  }

  explicit TspLines(const LineContext& context) : LineFormat(context) {
    Tokens tokens(context.first_line);
    std::vector<double> coordinates;
    tokens.numbers(coordinates);
    usual_coordinates_ = std::min<std::size_t>(coordinates.size(), 4096);
    if (tokens.at_end() && options().format.empty() && options().dimension == 0 &&
        !options().skip_input_checks && resemble_edges(coordinates)) {
      refuse(
          "the numbers look like the edges of a graph; give --format mis-lines, or --format "
          "tsp-lines if they are points");
    }
    states_dimension_ = stated_dimension(tokens) != 0 && options().dimension == 0;
    labelled_ = tokens.accept("output");
    std::vector<std::uint32_t> tour;
    tokens.ids(tour);
    closed_ = closing_stops(tour) > 0;
  }

  [[nodiscard]] std::string_view name() const override { return format_name; }
  [[nodiscard]] std::string layout() const override {
    return fmt::format("{} {} tours{}", name(), labelled_ ? "with" : "without",
                       states_dimension_ ? ", with '# dimension'" : "");
  }

 private:
  [[nodiscard]] Instance parse(std::string_view line, Slots* slots) const override {
    Tokens tokens(line);
    std::vector<double> coordinates;
    coordinates.reserve(usual_coordinates_);
    tokens.numbers(coordinates, slots);
    const std::string_view numbers = line.substr(0, tokens.position() - line.data());
    refuse_decimal_commas(numbers);
    refuse_empty_cells(numbers);
    const std::size_t untoured = dimension_without_tour(tokens);
    const std::size_t dimension = accept_part(tokens, "output", labelled_)
                                      ? dimension_by_tour(tokens, coordinates.size())
                                      : untoured;
    tokens.expect_end();
    if (coordinates.size() % dimension != 0) {
      refuse(
          "{} numbers do not make points of {} coordinates; is the line cut off, or is "
          "--dimension needed?",
          coordinates.size(), dimension);
    }
    return {PointSet(std::move(coordinates), dimension), {}};
  }

  /// A line that lost its comment must not pass for a planar one.
  [[nodiscard]] std::size_t dimension_without_tour(Tokens& tokens) const {
    const std::size_t stated = stated_dimension(tokens);
    if (options().dimension == 0 && (stated != 0) != states_dimension_) {
      refuse("only some lines have '# dimension'; is one cut off, or is --dimension needed?");
    }
    return stated != 0 ? stated : assumed_dimension(options());
  }

  [[nodiscard]] std::size_t dimension_by_tour(Tokens& tokens, std::size_t coordinates) const {
    std::vector<std::uint32_t> tour;
    tour.reserve(coordinates / 2 + 2);
    tokens.ids(tour);
    tokens.expect_end();
    if (tour.empty()) refuse("the line is cut off: no tour follows 'output'");
    const auto [lowest, highest] = std::ranges::minmax(tour);
    const std::size_t closing = closing_stops(tour);
    const std::size_t cities = tour.size() - closing;
    const std::size_t dimension = coordinates / cities;
    const bool asked_for = dimension == options().dimension;
    // The start of a tour can pass for a whole open tour of few cities in many dimensions.
    const bool complete = closing > 0 || (!closed_ && (dimension <= 3 || asked_for));
    if (!complete || lowest > 1 || highest - lowest + 1 != cities || coordinates % cities != 0 ||
        dimension == 0) {
      refuse(
          "the tour is cut off or does not fit the points: it has {} stops, numbered up to {}, "
          "for {} coordinates",
          tour.size(), highest, coordinates);
    }
    if (dimension == cities && cities > 3 && !asked_for) {
      refuse(
          "the line holds a {0} x {0} matrix, as for ATSP; asymmetric distances are not "
          "supported",
          cities);
    }
    return dimension;
  }

  std::size_t usual_coordinates_;
  bool states_dimension_;  ///< and no option stands in for a line that does not
  bool labelled_;
  bool closed_;
};

}  // namespace

constinit const LineDialect tsp_lines = line_dialect<TspLines>();

}  // namespace wcoreset::io
