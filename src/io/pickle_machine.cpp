#include "io/pickle_machine.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/numpy_array.hpp"

namespace wcoreset::io::pickle {
namespace {

constexpr std::size_t most_bytes = std::size_t{384} << 20U;
constexpr std::size_t most_marks = 1000;
constexpr std::size_t bytes_per_value = 2 * sizeof(Value);
constexpr std::size_t bytes_per_object = 64;

bool has_items(Value value) { return value.kind >= Kind::list; }

std::uint64_t signed_integer(std::string_view bytes) {
  if (bytes.size() > 8) refuse("the pickle holds an integer of more than 64 bits");
  const bool negative =
      !bytes.empty() && bytes.size() < 8 && static_cast<signed char>(bytes.back()) < 0;
  return little_endian(bytes) | (negative ? ~std::uint64_t{0} << (8 * bytes.size()) : 0);
}

}  // namespace

std::optional<double> plain_number(Value value) {
  if (value.kind == Kind::real) return std::bit_cast<double>(value.payload);
  if (value.kind != Kind::integer && value.kind != Kind::boolean) return std::nullopt;
  return static_cast<double>(static_cast<std::int64_t>(value.payload));
}

Value Machine::load() {
  while (!stopped_) step();
  return stack_.back();
}

std::span<const Value> Machine::next_batch() {
  while (stack_.empty()) step();
  const Value root = stack_.front();
  if (root.kind != Kind::list)
    refuse("the pickle holds neither a list of instances nor a networkx graph");
  lists_[root.payload].clear();
  if (keep_batch_) kept_ = {lists_.size(), strings_.size(), bytes_};
  lists_.resize(kept_.lists);
  strings_.resize(kept_.strings);
  bytes_ = kept_.bytes;
  keep_batch_ = false;

  while (!stopped_ && (items(root).empty() || stack_.size() > 1)) {
    step();
    if (stack_.empty() || stack_.front().kind != Kind::list ||
        stack_.front().payload != root.payload) {
      refuse("the pickle holds something around its list of instances");
    }
  }
  return items(root);
}

std::span<const Value> Machine::items(Value value) const {
  return has_items(value) ? std::span(lists_[value.payload]) : std::span<const Value>();
}

std::string_view Machine::text(Value value) const {
  const bool is_string = value.kind >= Kind::text && value.kind <= Kind::name;
  return is_string ? std::string_view(strings_[value.payload]) : std::string_view();
}

std::optional<Value> Machine::entry(Value dict, std::string_view key) const {
  const std::span<const Value> pairs = items(dict);
  for (std::size_t i = 0; dict.kind == Kind::dict && i + 1 < pairs.size(); i += 2) {
    if (text(pairs[i]) == key) return pairs[i + 1];
  }
  return std::nullopt;
}

void Machine::step() {
  instruction_offset_ = input_.offset();
  const Instruction instruction = input_.next();
  if (push_constant(instruction)) return;
  switch (instruction.op) {
    using enum Op;
    case stop:
      if (stack_.size() != 1 || !marks_.empty()) refuse("the pickle is damaged: it ends too soon");
      stopped_ = true;
      return;
    case mark:
      if (marks_.size() == most_marks) refuse("the pickle is nested more than {} deep", most_marks);
      return marks_.push_back(stack_.size());
    case pop:
      require(1);
      return stack_.pop_back();
    case pop_mark:
      return stack_.resize(stack_.size() - close_mark());
    case append:
    case build:
      return extend(1);
    case setitem:
      return extend(2);
    case appends:
    case setitems:
    case additems:
      return extend(close_mark());
    case tuple:
      return pack(Kind::tuple, close_mark());
    case frozenset:
      return pack(Kind::set, close_mark());
    case tuple1:
      return pack(Kind::tuple, 1);
    case tuple2:
      return pack(Kind::tuple, 2);
    case tuple3:
      return pack(Kind::tuple, 3);
    case reduce:
    case newobj:
      return pack(Kind::call, 2);
    case stack_global:
      return join_name();
    case memoize:
      return remember(remembered_);
    case binput:
    case long_binput:
      return remember(little_endian(instruction.argument));
    case binget:
    case long_binget:
      return recall(little_endian(instruction.argument));
    default:
      return;  // the protocol's number and frames change nothing
  }
}

bool Machine::push_constant(const Instruction& instruction) {
  const auto [op, argument] = instruction;
  switch (op) {
    using enum Op;
    case none:
      push({});
      break;
    case newtrue:
    case newfalse:
      push_number(Kind::boolean, op == newtrue ? 1 : 0);
      break;
    case binint1:
    case binint2:
      push_number(Kind::integer, little_endian(argument));
      break;
    case binint:
    case long1:
      push_number(Kind::integer, signed_integer(argument));
      break;
    case binfloat:
      push_number(Kind::real, __builtin_bswap64(little_endian(argument)));
      break;
    case short_binunicode:
    case binunicode:
    case binunicode8:
      push_string(Kind::text, argument);
      break;
    case short_binstring:
    case binstring:
      push_string(Kind::old_string, argument);
      break;
    case short_binbytes:
    case binbytes:
    case binbytes8:
      push_string(Kind::bytes, argument);
      break;
    case bytearray8:
      push_string(Kind::bytearray, argument);
      break;
    case global:
      push_string(Kind::name, argument);
      break;
    case empty_list:
      pack(Kind::list, 0);
      break;
    case empty_tuple:
      pack(Kind::tuple, 0);
      break;
    case empty_dict:
      pack(Kind::dict, 0);
      break;
    case empty_set:
      pack(Kind::set, 0);
      break;
    default:
      return false;
  }
  return true;
}

void Machine::push(Value value) {
  charge(bytes_per_value);
  stack_.push_back(value);
}

void Machine::push_number(Kind kind, std::uint64_t bits) {
  push({kind, static_cast<std::uint8_t>(input_.offset() - instruction_offset_),
        static_cast<std::uint32_t>(instruction_offset_), bits});
}

void Machine::push_string(Kind kind, std::string_view bytes) {
  charge(bytes_per_object + bytes.size());
  push({kind, 0, static_cast<std::uint32_t>(input_.offset() - bytes.size()), strings_.size()});
  strings_.emplace_back(bytes);
}

void Machine::pack(Kind kind, std::size_t count) {
  require(count);
  charge(bytes_per_object);
  const std::span<const Value> top = std::span(stack_).last(count);
  lists_.emplace_back(top.begin(), top.end());
  stack_.resize(stack_.size() - count);
  push({kind, 0, 0, lists_.size() - 1});
}

void Machine::extend(std::size_t count) {
  require(count + 1);
  const std::size_t target = stack_.size() - count - 1;
  const Value object = stack_[target];
  if (!has_items(object) || (object.kind == Kind::dict && count % 2 != 0)) {
    refuse("the pickle is damaged at byte {}", instruction_offset_);
  }
  if (target > 0 && object.payload < kept_.lists) keep_batch_ = true;
  const std::span<const Value> top = std::span(stack_).last(count);
  lists_[object.payload].insert(lists_[object.payload].end(), top.begin(), top.end());
  stack_.resize(target + 1);
}

std::size_t Machine::close_mark() {
  if (marks_.empty()) refuse("the pickle is damaged at byte {}", instruction_offset_);
  const std::size_t count = stack_.size() - marks_.back();
  marks_.pop_back();
  return count;
}

void Machine::require(std::size_t count) const {
  if (stack_.size() < count + (marks_.empty() ? 0 : marks_.back())) {
    refuse("the pickle is damaged at byte {}", instruction_offset_);
  }
}

void Machine::join_name() {
  require(2);
  const std::string name = fmt::format("{}\n{}\n", text(stack_.end()[-2]), text(stack_.back()));
  stack_.resize(stack_.size() - 2);
  push_string(Kind::name, name);
}

void Machine::remember(std::uint64_t index) {
  require(1);
  // Picklers number their memo in order, from 0 or 1.
  if (index > ++remembered_) refuse("the pickle is damaged at byte {}", instruction_offset_);
  const std::optional<std::size_t> slot = memo_slot(index);
  if (!slot) return;
  charge(bytes_per_value);
  if (*slot >= memo_.size()) memo_.resize(*slot + 1);
  memo_[*slot] = stack_.back();
  keep_batch_ = true;
}

void Machine::recall(std::uint64_t index) {
  const std::optional<std::size_t> slot = memo_slot(index);
  if (!slot || *slot >= memo_.size())
    refuse("the pickle is damaged at byte {}", instruction_offset_);
  push(memo_[*slot]);
}

std::optional<std::size_t> Machine::memo_slot(std::uint64_t index) const {
  if (recalled_ == nullptr) return index;
  const auto found = std::ranges::lower_bound(*recalled_, index);
  if (found == recalled_->end() || *found != index) return std::nullopt;
  return found - recalled_->begin();
}

void Machine::charge(std::size_t bytes) {
  bytes_ += bytes;
  if (bytes_ > most_bytes) {
    refuse("the pickle needs more than {} MiB for the objects that it holds at once",
           most_bytes >> 20U);
  }
}

std::vector<std::uint64_t> recalled_indices(Instructions& input) {
  constexpr std::size_t most_indices = std::size_t{1} << 21U;
  std::set<std::uint64_t> indices;
  for (Instruction instruction = input.next(); instruction.op != Op::stop;
       instruction = input.next()) {
    if (instruction.op != Op::binget && instruction.op != Op::long_binget) continue;
    indices.insert(little_endian(instruction.argument));
    if (indices.size() > most_indices)
      refuse("the pickle shares more than {} objects", most_indices);
  }
  if (!input.at_end())
    refuse("more data follows the pickle at byte {}; save one list", input.offset());
  return {indices.begin(), indices.end()};
}

}  // namespace wcoreset::io::pickle
