#include "jobs/feed.hpp"

#include <fmt/core.h>

#include "jobs/items.hpp"
#include "wcoreset/core/place.hpp"
#include "wcoreset/core/stopwatch.hpp"

namespace wcoreset::jobs {

Feed::Feed(std::filesystem::path input, ReadOptions options, Team& team)
    : input_(std::move(input)), options_(std::move(options)), leads_(team.leads()) {
  const bool is_pipe = Feed::is_pipe(input_, team);
  team.agree([&] {
    if (is_pipe && !options_.labels.empty()) {
      throw InputError("--labels needs an input with one file for each instance, not a pipe");
    }
    if (!is_pipe) sources_ = open_sources({input_}, options_);
    if (sources_.size() > 1) {
      throw InputError(input_.string() +
                       ": a stream is one file, or one folder with an instance a file");
    }
    if (is_pipe && team.leads()) lines_.emplace(input_);
  });
}

bool Feed::is_pipe(const std::filesystem::path& input, Team& team) {
  std::error_code ignored;
  return team.sum_of(team.leads() && (input == "-" || is_other(input, ignored))) > 0;
}

Arrivals Feed::read(double seconds, const std::function<bool()>& stop_requested) {
  Arrivals arrivals;
  std::size_t bytes = 0;
  try {
    for (const Stopwatch open; leads_ && !is_full_block(arrivals.records.size(), bytes);) {
      arrivals.stopped = stop_requested();
      if (arrivals.stopped) break;
      std::optional<Record> record = next();
      arrivals.idle = !record;
      arrivals.ended = ended_;
      if (record) {
        if (record->name.empty()) record->name = default_name(input_, count_);
        ++count_;
        bytes += record->bytes.size();
        arrivals.records.push_back(std::move(*record));
      }
      if (ended_ || (lines_ && open.seconds() >= seconds)) break;
    }
  } catch (const std::runtime_error& error) {
    arrivals.error = error.what();
  }
  return arrivals;
}

std::vector<Record> Feed::deal(std::vector<Record> records, Team& team) {
  if (team.sum_of(records.size()) == 0) return {};
  if (!has_format()) learn_format(leads_ ? records.front() : Record{}, team);
  std::vector<std::vector<Record>> shares(leads_ ? team.size() : 0);
  for (std::size_t k = 0; k < records.size(); ++k) {
    shares[k % team.size()].push_back(std::move(records[k]));
  }
  return team.scatter(std::move(shares));
}

std::optional<Record> Feed::next() {
  if (lines_) {
    auto record = lines_->next(std::chrono::milliseconds(100));
    ended_ = !record && lines_->ended();
    return record;
  }
  if (waiting_.empty()) {
    auto batch = reader_.next();
    ended_ = !batch;
    if (!batch) return std::nullopt;
    std::ranges::move(batch->records, std::back_inserter(waiting_));
  }
  Record record = std::move(waiting_.front());
  waiting_.pop_front();
  return record;
}

std::string Feed::locate(const Record& record) const {
  if (!sources_.empty()) return sources_.front()->locate(record);
  return fmt::format("{}:{}", input_ == "-" ? "stdin" : input_.string(), record.position);
}

void Feed::learn_format(Record first, Team& team) {
  team.broadcast(first.bytes);
  team.agree([&] {
    line_format_ =
        at_place([&] { return locate(first); }, [&] { return line_format(first.bytes, options_); });
  });
}

const Format& Feed::format() const {
  return line_format_ ? *line_format_ : sources_.front()->format();
}

Instance Feed::decode(const Record& record) const {
  if (!line_format_) return sources_.front()->decode(record);
  return at_place([&] { return locate(record); }, [&] { return line_format_->decode(record); });
}

}  // namespace wcoreset::jobs
