#include "io/attributes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "io/failure.hpp"
#include "io/text.hpp"

namespace wcoreset::io {
namespace {

/// Solvers with integer data write INT64_MAX for infinity.
constexpr double min_infinite_value = 1e18;

/// The values with which a constraint has no effect.
enum class Neutral : std::uint8_t { none, zero, one, uniform, zero_or_infinite };

struct Constraint {
  Attribute attribute;
  std::string_view description;
  Neutral neutral;
  /// A name matches if it contains one of these as whole words, in the singular.
  std::string_view terms;
};

/// The first match decides.
constexpr auto constraints = std::to_array<Constraint>({
    {Attribute::time_window, "time windows", Neutral::zero_or_infinite,
     "window timewindow tw twstart twend ready readytime due duedate deadline earliest latest "
     "early late release start_time end_time open_time close_time horizon"},
    {Attribute::service_time, "service times", Neutral::zero, "service servicetime"},
    {Attribute::backhaul, "backhauls", Neutral::zero, "backhaul"},
    {Attribute::pickup_delivery, "pickups and deliveries", Neutral::zero,
     "pickup delivery precedence"},
    {Attribute::penalty, "penalties", Neutral::zero, "penalty node_cost"},
    {Attribute::prize, "prizes", Neutral::zero, "prize profit score node_value node_reward"},
    {Attribute::open_route, "open routes", Neutral::zero, "open"},
    {Attribute::route_limit, "a route limit", Neutral::zero_or_infinite,
     "limit budget upper_bound max_length max_len max_distance max_duration max_route max_tour "
     "max_time max_cost"},
    {Attribute::depots, "several depots", Neutral::one, "num_depot n_depot depot_count"},
    {Attribute::capacity, "capacities", Neutral::none, "capacity"},
    {Attribute::demand, "demands", Neutral::zero, "demand linehaul load quantity"},
    {Attribute::fleet, "a heterogeneous fleet", Neutral::none,
     "fixed_cost distance_cost vehicle_cost vehicle_type vehicle_depot allowed_client reload"},
    {Attribute::speed, "vehicle speeds", Neutral::one, "speed"},
    {Attribute::fleet_size, "a fleet size", Neutral::one, "vehicle fleet agent salesmen truck"},
    {Attribute::fixed_edge, "fixed edges", Neutral::none, "fixed_edge"},
    {Attribute::edge_weight, "edge weights", Neutral::one,
     "matrix matrice edge_weight edge_cost edge_length travel_time"},
    {Attribute::node_weight, "node weights", Neutral::uniform, "weight mass masse"},
    {Attribute::direction, "directed edges", Neutral::none, ""},
    {Attribute::unknown, "unknown", Neutral::zero, ""},
});

/// A name that starts with one of these is never a constraint.
constexpr std::string_view label_prefixes = "label meta solution sol optimal opt best";
constexpr std::string_view cost_words =
    "cost length len distance dist objective obj optimum reward bk value val";
/// A name that consists of these and of `cost_words` is a label. They lack a final s, as in "po".
constexpr std::string_view label_words =
    "label meta solution sol optimal opt best known nonoptimal gt ref reference baseline "
    "tour route path action order rank position po sequence seq permutation perm visit next "
    "flag via edge heatmap gap runtime elapsed solve solver lkh hg concorde gurobi pyvrp "
    "ortool total name comment note description id idx index indice no number num n count size "
    "dimension unnamed row instance problem sample node city customer cust point seed split "
    "source file filename dataset distribution family version date created author color "
    "colour lat lon latitude longitude block community bipartite subset display data coord "
    "reorder is training statu scale precision";
/// Labels that would otherwise match a constraint, or that have a word of no other use.
constexpr std::string_view label_names =
    "backhaul_class capacity_original original_capacity solve_time solver_time run_time "
    "elapsed_time vehicle_id node_coord_type display_data_type edge_data_format";

/// The words of a snake_case, camelCase or spaced name, in lower case and without digits.
std::vector<std::string> split_words(std::string_view name) {
  std::vector<std::string> words;
  unsigned char previous = ' ';
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c > 127; };
  for (const unsigned char c : name.substr(0, name.find_first_of("(["))) {
    if (is_letter(c)) {
      if (!is_letter(previous) || (std::islower(previous) != 0 && std::isupper(c) != 0)) {
        words.emplace_back();
      }
      words.back() += static_cast<char>(std::tolower(c));
    }
    previous = c;
  }
  return words;
}

void make_singular(std::string& word) {
  if (word.ends_with("ies")) {
    word.replace(word.size() - 3, 3, "y");
  } else if (word.size() > 2 && word.ends_with('s') && !word.ends_with("ss")) {
    word.pop_back();
  }
}

bool contains_term(const std::string& name, std::string_view terms) {
  const std::string padded = '_' + name + '_';
  for (Tokens tokens(terms); !tokens.at_end();) {
    if (padded.find(fmt::format("_{}_", tokens.word())) != std::string::npos) return true;
  }
  return false;
}

const Constraint& get_constraint(Attribute attribute) {
  return *std::ranges::find(constraints, attribute, &Constraint::attribute);
}

}  // namespace

Attribute classify_attribute(std::string_view name) {
  std::vector<std::string> words = split_words(name);
  std::string joined;
  for (std::string& word : words) {
    make_singular(word);
    joined += (joined.empty() ? "" : "_") + word;
  }
  if (words.empty() || has_keyword(label_names, joined)) return Attribute::label;
  // On their own these say too little: a value may be a prize, and edges may define the graph.
  if (has_keyword("value val data edge edge_index edge_data", joined)) return Attribute::unknown;

  const Attribute label = contains_term(joined, cost_words) ? Attribute::cost : Attribute::label;
  if (has_label_prefix(name)) return label;
  for (const Constraint& constraint : constraints) {
    if (contains_term(joined, constraint.terms)) return constraint.attribute;
  }
  const auto is_label_word = [](const std::string& word) {
    return has_keyword(label_words, word) || has_keyword(cost_words, word);
  };
  return std::ranges::all_of(words, is_label_word) ? label : Attribute::unknown;
}

bool has_label_prefix(std::string_view name) {
  std::vector<std::string> words = split_words(name);
  if (words.empty()) return false;
  make_singular(words.front());
  return has_keyword(label_prefixes, words.front());
}

double parse_attribute_value(std::string_view text) {
  if (const std::optional<double> value = as_number(text)) return *value;
  if (has_keyword("true yes", text)) return 1;
  return has_keyword("false no", text) ? 0 : std::numeric_limits<double>::quiet_NaN();
}

bool is_inactive(Attribute attribute, std::span<const double> values, double max_route_length) {
  if (attribute == Attribute::label || attribute == Attribute::cost) return true;
  const double infinite = attribute == Attribute::route_limit
                              ? std::min(max_route_length, min_infinite_value)
                              : min_infinite_value;
  const Neutral neutral = get_constraint(attribute).neutral;
  return std::ranges::all_of(values, [&](double value) {
    switch (neutral) {
      case Neutral::zero:
        return value == 0;
      case Neutral::one:
        return value == 1;
      case Neutral::uniform:
        return value == values.front();
      case Neutral::zero_or_infinite:
        return value == 0 || value >= infinite;
      default:
        return false;
    }
  });
}

std::string describe_unsupported(std::string_view subject, Attribute attribute) {
  if (attribute == Attribute::unknown) {
    return fmt::format(
        "{} is unknown and may be a constraint, which wcoreset does not compare; remove it, or "
        "prefix its name with 'label_' if it does not change the problem",
        subject);
  }
  return fmt::format("{} specifies {}, which wcoreset does not compare", subject,
                     get_constraint(attribute).description);
}

std::string describe_unsupported(std::string_view kind,
                                 std::span<const NamedAttribute> attributes) {
  constexpr std::size_t max_listed = 8;
  std::string message = describe_unsupported(fmt::format("{}{}", kind, excerpt(attributes[0].name)),
                                             attributes[0].attribute);
  for (std::size_t i = 1; i < std::min(attributes.size(), max_listed); ++i) {
    message +=
        fmt::format("{} {} ({})", i == 1 ? "; also unsupported:" : ",", excerpt(attributes[i].name),
                    get_constraint(attributes[i].attribute).description);
  }
  return message;
}

}  // namespace wcoreset::io
