#include "wcoreset/jobs/align.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "jobs/batches.hpp"
#include "jobs/items.hpp"
#include "jobs/sidecars.hpp"
#include "wcoreset/core/parallel.hpp"
#include "wcoreset/core/place.hpp"
#include "wcoreset/io/results/output.hpp"
#include "wcoreset/io/results/text_file.hpp"

namespace wcoreset {
namespace {

/// The columns give the motion as x' = scale * R x + t.
std::string table_header(std::size_t dimension) {
  std::string header = "index,center,distance,scale";
  for (std::size_t at = 0; at < dimension * dimension; ++at) {
    header += fmt::format(",r{}_{}", at / dimension, at % dimension);
  }
  for (std::size_t k = 0; k < dimension; ++k) header += fmt::format(",t{}", k);
  return header + '\n';
}

std::string table_row(const AlignedInstance& aligned) {
  const Alignment& alignment = aligned.alignment;
  const Motion& motion = alignment.motion;
  std::string row =
      fmt::format("{},{},{},{}", aligned.index, alignment.centre, alignment.distance, motion.scale);
  for (const double entry : motion.rotation) row += fmt::format(",{}", entry);
  for (const double entry : motion.apply(std::vector<double>(motion.dimension()))) {
    row += fmt::format(",{}", entry);
  }
  return row + '\n';
}

AlignedInstance align_record(const Aligner& aligner, const Format& format, const Record& record,
                             const PointSet& points, std::uint64_t index) {
  // The search would object to the dimension of an embedding; the format knows the real cause.
  if (points.dimension() != aligner.tree().nodes.front().points.dimension()) {
    static_cast<void>(format.moved(record, Motion::identity(points.dimension())));
  }
  Alignment alignment = aligner.align(points);
  return {index, format.moved(record, alignment.motion), jobs::moved(points, alignment.motion),
          std::move(alignment)};
}

std::size_t count_outside(const PointSet& points, double low, double high) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto [least, most] = std::ranges::minmax(points.point(i));
    count += least < low || most > high ? 1 : 0;
  }
  return count;
}

/// The output directory of a job, on the root rank.
class AlignedDirectory {
 public:
  AlignedDirectory(const AlignRequest& request, Source& source, std::size_t dimension)
      : output_(request.output, request.force, request.inputs, "aligned"),
        source_(source),
        staged_(output_.stage()),
        table_(staged_ / "alignment.csv") {
    output_.check_entry_name(get_file_name(source.format()));
    writer_ = source.format().writer(staged_ / get_file_name(source.format()));
    table_.write(table_header(dimension));
  }

  static std::string get_file_name(const Format& format) { return "aligned" + format.extension(); }

  void write_batch(std::span<const Record> records, std::span<const Record> rows) {
    for (const Record& record : records) {
      if (record.path.empty()) {
        writer_->write(record);
        continue;
      }
      // Sidecar files are matched against the instance as it was read.
      source_.scan(record.position, record.position + 1,
                   [&](Record&& original) { writer_->write_transformed(record, original); });
    }
    for (const Record& row : rows) table_.write(row.bytes);
  }

  void publish(Progress& progress) {
    writer_->finish();
    table_.close();
    const std::optional<SidecarReport> report = writer_->get_sidecar_report();
    if (report) jobs::save_skipped_sidecars(*report, staged_);
    output_.publish();
    if (report) progress.note(jobs::format_sidecar_report(*report));
  }

 private:
  OutputFolder output_;
  Source& source_;
  std::filesystem::path staged_;
  TextFile table_;
  std::unique_ptr<Writer> writer_;
};

}  // namespace

AlignReport align_all(const Aligner& aligner, const Sources& sources, const Context& context,
                      const std::function<void(std::span<AlignedInstance>)>& take) {
  Team& team = context.team;
  AlignReport report{.low = aligner.tree().low, .high = aligner.tree().high};
  std::atomic<std::uint64_t> out_of_scale = 0, points = 0, outside = 0;
  for (jobs::BatchReader reader(sources);;) {
    std::optional<jobs::Batch> batch;
    team.agree([&] { batch = reader.next(); });
    if (!batch) break;
    const Source& source = *sources[batch->source];
    std::vector<double> distances(batch->records.size());
    const std::size_t begin = distances.size() * team.rank() / team.size();
    std::vector<AlignedInstance> mine(distances.size() * (team.rank() + 1) / team.size() - begin);
    const auto align_one = [&](std::size_t k) {
      const Record& record = batch->records[begin + k];
      const PointSet instance = source.decode(record).points;
      mine[k] = at_place([&] { return source.locate(record); },
                         [&] {
                           return align_record(aligner, source.format(), record, instance,
                                               report.count + begin + k);
                         });
      distances[begin + k] = mine[k].alignment.distance;
      out_of_scale += aligner.is_out_of_scale(instance) ? 1 : 0;
      points += instance.size();
      outside += count_outside(mine[k].points, report.low, report.high);
    };
    team.agree([&] { parallel_for(mine.size(), align_one); });
    team.max(distances);
    report.count += distances.size();
    report.mean_distance += std::reduce(distances.begin(), distances.end());
    take(mine);
    context.progress.update("aligning", reader.done(), "");
  }
  report.mean_distance /= static_cast<double>(report.count);
  report.share_outside = static_cast<double>(team.sum_of(outside));
  report.share_outside /= static_cast<double>(team.sum_of(points));
  report.out_of_scale = team.sum_of(out_of_scale);
  team.agree([&] {
    if (2 * report.out_of_scale < report.count) return;
    throw InputError(
        fmt::format("{} of the {} instances are on a very different scale from the coreset's; "
                    "--normalize scales them to fit",
                    report.out_of_scale, report.count));
  });
  return report;
}

AlignReport align(const AlignRequest& request, const Context& context) {
  Team& team = context.team;
  std::unique_ptr<const Aligner> aligner;
  Sources sources;
  std::optional<AlignedDirectory> directory;
  team.agree([&] {
    aligner = std::make_unique<Aligner>(load_tree(request.result), request.options);
    const CoresetTree& tree = aligner->tree();
    sources = open_sources(request.inputs, tree.read_options(request.format, request.labels));
    if (!team.leads()) return;
    directory.emplace(request, *sources.front(), tree.nodes.front().points.dimension());
  });
  AlignReport report = align_all(*aligner, sources, context, [&](std::span<AlignedInstance> mine) {
    std::vector<Record> records, rows(1);
    for (AlignedInstance& aligned : mine) {
      rows[0].bytes += table_row(aligned);
      records.push_back(std::move(aligned.record));
    }
    records = team.gather(std::move(records));
    rows = team.gather(std::move(rows));
    team.agree([&] {
      if (directory) directory->write_batch(records, rows);
    });
  });
  team.agree([&] {
    if (!directory) return;
    directory->publish(context.progress);
    const std::string displaced = describe_displaced_files(request.output);
    if (!displaced.empty()) context.progress.note(displaced);
  });
  report.file = AlignedDirectory::get_file_name(sources.front()->format());
  return report;
}

}  // namespace wcoreset
