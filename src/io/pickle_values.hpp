#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/pickle_machine.hpp"
#include "io/text.hpp"

namespace wcoreset::io::pickle {

/// The module and name of a call's callee as Python writes them; empty for another value.
[[nodiscard]] std::string callee(const Machine& machine, Value value);

/// The value of a plain number or a NumPy scalar.
[[nodiscard]] std::optional<double> number(const Machine& machine, Value value);

/// Collects the numbers of lists, tuples, NumPy arrays and scalars.
struct Numbers {
  std::vector<double> values;
  Slots* slots = nullptr;  ///< if set, gets their places in `pickled`
  std::string_view pickled;

  /// Appends all numbers within `value`, and returns how many its innermost lists have.
  /// @throws InputError if those differ, or if it holds anything else.
  std::size_t add(const Machine& machine, Value value, std::size_t depth = 0);
};

/// Appends what can take the place of a slot of `Numbers`.
void spell_number(double value, std::string_view slot, std::string& output);

/// Appends instructions that build `value` and use no memo, so that they can stand anywhere.
/// @throws InputError beyond `most_bytes` of output, for deep nesting, and for any class but
/// NumPy's arrays and scalars: what is written must be safe to load.
void encode(const Machine& machine, Value value, std::size_t most_bytes, std::string& output);

}  // namespace wcoreset::io::pickle
