#include "jobs/added_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobs/items.hpp"
#include "wcoreset/core/errors.hpp"

namespace wcoreset::jobs {

void add_record_hash(AddedInput& input, std::uint64_t hash) {
  if (input.count == 0) input.first_hash = hash;
  input.checksum += checksum_term(input.count++, hash);
}

void RepeatedInputDetector::add_hashes(std::span<const std::uint64_t> hashes) {
  for (const std::uint64_t hash : hashes) {
    add_record_hash(current_, hash);
    for (const AddedInput& earlier : earlier_) {
      if (earlier.count != current_.count || earlier.checksum != current_.checksum) continue;
      throw InputError(fmt::format(
          "{}: its first {} records were already added to the result, from {}; give only new "
          "records, or start again with --force instead of --resume",
          current_.name, earlier.count, earlier.name));
    }
  }
}

bool RepeatedInputDetector::may_be_repeat(bool assume_same_start) const {
  return std::ranges::any_of(earlier_, [&](const AddedInput& earlier) {
    return earlier.count > current_.count &&
           (earlier.first_hash ? earlier.first_hash == current_.first_hash : assume_same_start);
  });
}

std::vector<AddedInput> RepeatedInputDetector::list_inputs() const {
  std::vector<AddedInput> inputs = earlier_;
  if (current_.count > 0) inputs.push_back(current_);
  return inputs;
}

}  // namespace wcoreset::jobs
