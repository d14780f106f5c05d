// LEHD's TSPLIB benchmark: ['a280', '2579', 'x1', 'y1', ...], a name, the optimum and the cities.

#include "io/line_format.hpp"

namespace wcoreset::io {
namespace {

class TspLists final : public LineFormat {
 public:
  static constexpr std::string_view format_name = "tsp-lists";

  static bool recognises(std::string_view line) { return is_python_list(line); }

  using LineFormat::LineFormat;

  [[nodiscard]] std::string_view name() const override { return format_name; }

 private:
  [[nodiscard]] Instance parse(std::string_view line, Slots* slots) const override {
    Tokens tokens(split_python_list(line).values);
    tokens.read_length("the optimal length", slots);
    std::vector<double> coordinates;
    tokens.numbers(coordinates, slots);
    tokens.expect_end();
    return {PointSet(std::move(coordinates), assumed_dimension(options())), {}};
  }
};

}  // namespace

constinit const LineDialect tsp_lists = line_dialect<TspLists>();

}  // namespace wcoreset::io
