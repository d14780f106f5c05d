// Lists of numbers after keywords, in three spellings:
//   LEHD       depot,x,y,customer,...,capacity,Q,demand,...[,cost,C,node_flag,...]
//   ML4CO-Kit  depots x y points ... demands ... capacity Q [output 0 a b 0 ...]
//   LEHD's benchmarks  ['name', 'A-n32-k5', 'depot', x, y, 'customer', ..., 'cost', C, 'end']

#include <algorithm>

#include "io/attributes.hpp"
#include "io/cvrp.hpp"
#include "io/failure.hpp"
#include "io/line_format.hpp"

namespace wcoreset::io {
namespace {

struct Fields {
  std::string keywords;  ///< as they came, for comparison with the first line
  std::vector<double> coordinates;
  std::size_t dimension = 0;
  std::vector<double> demands;
  double capacity = 0;
  std::vector<std::uint32_t> solution;
};

void read_points(Tokens& tokens, Fields& fields, Slots* slots) {
  fields.keywords = lower_case(tokens.peek());
  if (!tokens.accept("depots")) tokens.expect("depot");
  tokens.numbers(fields.coordinates, slots);
  fields.dimension = fields.coordinates.size();
  if (!tokens.accept("points") && !tokens.accept("customers")) tokens.expect("customer");
  if (fields.dimension != 2 && fields.dimension != 3) {
    refuse("the depot has {} coordinates instead of 2 or 3{}", fields.dimension,
           fields.dimension > 3 ? "; several depots and decimal commas are not supported" : "");
  }
  tokens.numbers(fields.coordinates, slots);
}

/// @throws TextError if an unexpected keyword names a constraint.
void check_keyword(std::string_view keyword) {
  const Attribute attribute = classify_attribute(keyword);
  if (attribute == Attribute::label || attribute == Attribute::cost ||
      attribute == Attribute::unknown)
    return;
  refuse_at(keyword, "{}", describe_unsupported("the keyword " + excerpt(keyword), attribute));
}

Fields read_fields(std::string_view line, Slots* slots) {
  Fields fields;
  Tokens tokens(is_python_list(line) ? split_python_list(line).values : line);
  // A number with all its digits takes about 19 bytes.
  const std::size_t expected = std::min<std::size_t>(line.size() / 16, 1U << 16U);
  fields.coordinates.reserve(expected);
  fields.demands.reserve(expected / 2);
  read_points(tokens, fields, slots);
  for (std::size_t count = 0; !tokens.at_end(); ++count) {
    constexpr std::size_t most_fields = 6;
    if (count == most_fields) tokens.expect_end();
    fields.keywords += ", " + lower_case(tokens.peek());
    if (tokens.accept("capacity")) {
      fields.capacity = tokens.number("the capacity");
    } else if (tokens.accept("demand") || tokens.accept("demands")) {
      tokens.numbers(fields.demands);
    } else if (tokens.accept("cost")) {
      tokens.read_length("the cost", slots);
    } else if (tokens.accept("node_flag") || tokens.accept("output")) {
      tokens.ids(fields.solution);
    } else if (!tokens.accept("end")) {
      check_keyword(tokens.peek());
      tokens.unexpected("a number or a keyword such as 'demand'");
    }
  }
  return fields;
}

void check_solution(const Fields& fields, std::size_t customers) {
  const std::vector<std::uint32_t>& solution = fields.solution;
  if (fields.keywords.ends_with("node_flag") && solution.size() != 2 * customers) {
    refuse("the line is cut off or damaged: 'node_flag' has {} numbers for {} customers",
           solution.size(), customers);
  }
  const std::size_t visits = solution.size() - std::ranges::count(solution, 0);
  if (fields.keywords.ends_with("output") && visits != customers) {
    refuse("the line is cut off or damaged: the routes visit {} of {} customers", visits,
           customers);
  }
}

class CvrpLines final : public LineFormat {
 public:
  static constexpr std::string_view format_name = "cvrp-lines";

  static bool recognises(std::string_view line) {
    if (is_python_list(line)) return has_keyword(line, "depot");
    Tokens tokens(line);
    return tokens.accept("depot") || tokens.accept("depots");
  }

  explicit CvrpLines(const LineContext& context)
      : LineFormat(context), keywords_(read_fields(context.first_line, nullptr).keywords) {}

  [[nodiscard]] std::string_view name() const override { return format_name; }
  [[nodiscard]] std::string layout() const override {
    return fmt::format("{} ({})", name(), keywords_);
  }

 private:
  [[nodiscard]] Instance parse(std::string_view line, Slots* slots) const override {
    Fields fields = read_fields(line, slots);
    if (fields.keywords != keywords_) {
      refuse("the line is cut off or unlike the first: it has ({}) instead of ({})",
             fields.keywords, keywords_);
    }
    for (const std::string_view needed : {"demand", "capacity"}) {
      if (keywords_.find(needed) == std::string::npos) refuse("the line lacks '{}'", needed);
    }
    PointSet points = cvrp_points(std::move(fields.coordinates), fields.dimension,
                                  std::move(fields.demands), fields.capacity);
    check_solution(fields, points.size() - 1);
    return {std::move(points), {}};
  }

  std::string keywords_;
};

}  // namespace

constinit const LineDialect cvrp_lines = line_dialect<CvrpLines>();

}  // namespace wcoreset::io
