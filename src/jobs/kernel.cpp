#include "wcoreset/jobs/kernel.hpp"

#include "jobs/feed.hpp"
#include "jobs/share.hpp"
#include "wcoreset/core/parallel.hpp"
#include "wcoreset/core/place.hpp"
#include "wcoreset/io/point_sets.hpp"
#include "wcoreset/io/results/output.hpp"

namespace wcoreset {
namespace jobs {
namespace {

/// Takes some instances, and a way to name the place of each.
using Take =
    std::function<void(std::span<const PointSet>, const std::function<std::string(std::size_t)>&)>;

PointSpan span_of(const PointSet& points) { return {points.coordinates(), points.dimension()}; }

template <class Origin>
void decode_and_take(const Origin& origin, std::span<const Record> records, const Take& take) {
  std::vector<PointSet> sets(records.size());
  parallel_for(sets.size(), [&](std::size_t k) { sets[k] = origin.decode(records[k]).points; });
  take(sets, [&](std::size_t k) { return origin.locate(records[k]); });
}

void read_files(const Sources& sources, const Context& context, const Take& take) {
  context.team.agree([&] {
    Batch batch;
    const auto flush = [&] {
      decode_and_take(*sources[batch.source], batch.records, take);
      batch = {};
    };
    Share(sources, 0, context.team)
        .scan(context.progress, [&](const Block& block, Record&& record) {
          if (batch.is_full() || batch.source != block.source) flush();
          batch.source = block.source;
          batch.add(std::move(record));
        });
    flush();
  });
}

void read_pipe(const KernelRequest& request, const Context& context, const Take& take) {
  Team& team = context.team;
  Feed feed(request.inputs.front(), request.read, team);
  for (bool ended = false; !ended;) {
    Arrivals arrivals = feed.read(infinity, context.stop_requested);
    team.agree([&] {
      if (!arrivals.error.empty()) throw InputError(arrivals.error);
    });
    ended = team.sum_of(arrivals.ended ? 1 : 0) > 0;
    const std::vector<Record> mine = feed.deal(std::move(arrivals.records), team);
    team.agree([&] { decode_and_take(feed, mine, take); });
    context.progress.update("streaming", -1, "");
  }
}

class KernelJob {
 public:
  KernelJob(const KernelRequest& request, const Context& context)
      : request_(request),
        context_(context),
        kind_(request.relaxed  ? KernelKind::relaxed
              : request.figure ? kernel_kind_for(*request.figure)
                               : KernelKind::subset) {}

  KernelOutcome run() {
    Team& team = context_.team;
    const bool is_pipe = request_.inputs.size() == 1 && Feed::is_pipe(request_.inputs[0], team);
    team.agree([&] {
      if (request_.relaxed && request_.figure == Figure::annulus) {
        throw InputError("an annulus needs points of the input, so not --relaxed");
      }
      if (!is_pipe) open_files();
      writer_.emplace(request_.output, merge_);
      if (team.leads()) check_writable(request_.output, request_.force, request_.inputs);
    });
    if (merge_) merge_all();
    team.agree([&] {
      if (!team.leads()) return;
      if (!merge_) take_each();
      if (outcome_.kernels.empty()) throw InputError("there are no points");
      write_whole(
          request_.output, request_.force, request_.inputs,
          [&](const std::filesystem::path& path) { writer_->write(path, outcome_.kernels); });
    });
    return std::move(outcome_);
  }

 private:
  void open_files() {
    const Paths& inputs = request_.inputs;
    for (std::size_t k = 0; k < inputs.size() && (merge_ || inputs.size() == 1); ++k) {
      if (auto cloud = open_point_cloud(inputs[k], request_.read)) {
        sources_.push_back(std::move(cloud));
        merge_ = true;
      }
    }
    ReadOptions options = request_.read;
    options.skip_input_checks = true;  // a kernel depends only on the coordinates
    if (sources_.size() != inputs.size()) sources_ = open_sources(inputs, options);
  }

  /// Where no header or file tells, short lines may be the rows of one set or tiny instances.
  void read(const Context& context, const Take& take) const {
    const Take checked = [&](std::span<const PointSet> sets, const auto& place) {
      for (std::size_t k = 0; k < sets.size(); ++k) {
        if (sets[k].size() == 1 && !merge_ && k + outcome_.kernels.size() == 0) {
          throw InputError(place(k) + ": this is one point; --merge makes one set of all");
        }
        if (sets[k].size() == 2 && merge_ && request_.read.dimension == 0 && sources_.empty()) {
          throw InputError(place(k) + ": this may be one point or two; give --dimension");
        }
      }
      for (const PointSet& points : sets) {
        const std::vector<PointSet>& kernels = outcome_.kernels;
        writer_->check_compatible(merge_            ? points
                                  : kernels.empty() ? sets.front()
                                                    : kernels.front(),
                                  points, merge_ ? 1 : kernels.size() + sets.size());
      }
      take(sets, place);
    };
    if (sources_.empty()) return read_pipe(request_, context, checked);
    read_files(sources_, context, checked);
  }

  void take_each() {
    Team alone;
    read({alone, context_.progress}, [&](std::span<const PointSet> sets, const auto& place) {
      const std::size_t first = outcome_.kernels.size();
      outcome_.kernels.resize(first + sets.size());
      outcome_.extents.resize(request_.figure ? first + sets.size() : 0);
      parallel_for(sets.size(), [&](std::size_t k) {
        Progress silence;
        const PointSpan whole = span_of(sets[k]);
        at_place(std::bind_front(place, k), [&] {
          store(first + k, epsilon_kernel(whole, request_.epsilon, kind_, silence), whole);
        });
      });
      for (const PointSet& points : sets) outcome_.points_read += points.size();
    });
  }

  void store(std::size_t k, const Kernel& kernel, PointSpan whole) {
    outcome_.kernels[k] = {kernel.coordinates, kernel.dimension};
    if (request_.figure) outcome_.extents[k] = enclose(*request_.figure, kernel, whole);
  }

  [[nodiscard]] KernelBuilder builder_of(const Proposal& parts) const {
    KernelBuilder builder(request_.epsilon, kind_, context_.team.height());
    for (const Candidate& part : parts.candidates) {
      builder.add(span_of(part.item->shape.points), context_.progress, part.slack);
    }
    return builder;
  }

  /// A part travels as a candidate, with its epsilon as the slack.
  [[nodiscard]] Proposal proposal_of(KernelBuilder builder) const {
    if (builder.empty()) return {};
    Kernel part = builder.part(context_.progress);
    const Shape shape{{std::move(part.coordinates), part.dimension}};
    return {{{std::make_shared<Item>(Item{.shape = shape}), part.epsilon}}};
  }

  void merge_all() {
    Team& team = context_.team;
    KernelBuilder builder = builder_of({});
    read(context_, [&](std::span<const PointSet> sets, const auto& place) {
      for (std::size_t k = 0; k < sets.size(); ++k) {
        at_place(std::bind_front(place, k),
                 [&] { builder.add(span_of(sets[k]), context_.progress); });
        outcome_.points_read += sets[k].size();
      }
    });
    outcome_.points_read = team.sum_of(outcome_.points_read);
    if (team.size() > 1) {
      builder = builder_of(team.merge(proposal_of(std::move(builder)), [&](auto parts) {
        return proposal_of(builder_of(concatenate(std::move(parts))));
      }));
    }
    team.agree([&] {
      if (!team.leads()) return;
      outcome_.kernels.resize(1);
      outcome_.extents.resize(request_.figure ? 1 : 0);
      store(0, builder.result(context_.progress), {});
    });
  }

  const KernelRequest& request_;
  const Context& context_;
  KernelKind kind_;
  bool merge_ = request_.merge;
  Sources sources_;  ///< none for a pipe
  std::optional<PointSetWriter> writer_;
  KernelOutcome outcome_;
};

}  // namespace
}  // namespace jobs

KernelOutcome write_kernels(const KernelRequest& request, const Context& context) {
  return jobs::KernelJob(request, context).run();
}

}  // namespace wcoreset
