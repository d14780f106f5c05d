// The private module behind the `wcoreset` package, which checks and converts all arguments.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>

#include <system_error>

#include "bridge.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/out_of_memory.hpp"
#include "wcoreset/io/memory.hpp"
#include "wcoreset/jobs/align.hpp"
#include "wcoreset/jobs/in_memory.hpp"
#include "wcoreset/jobs/tools.hpp"

namespace wcoreset::python {
namespace {

/// Python keeps the memory that it refers to alive.
struct Dataset {
  std::shared_ptr<Sources> sources = std::make_shared<Sources>();

  explicit Dataset(Sources opened) { *sources = std::move(opened); }
  explicit Dataset(std::unique_ptr<Source> source) { sources->push_back(std::move(source)); }
};

void bind_settings(nb::module_& module) {
  nb::class_<ReadOptions>(module, "ReadOptions")
      .def(nb::init<std::string, std::size_t, std::string, std::size_t>());
  nb::class_<Comparison>(module, "Comparison")
      .def(nb::init<ReadOptions, std::string, bool, std::uint64_t>())
      .def_ro("read", &Comparison::read);
  nb::class_<Settings>(module, "Settings")
      .def(nb::init<Comparison, std::string, std::optional<std::uint64_t>, std::optional<double>,
                    std::uint32_t, std::uint64_t>(),
           nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg());
}

void bind_datasets(nb::module_& module) {
  nb::class_<Dataset>(module, "Dataset")
      .def_static("of_paths",
                  [](const Paths& paths, const ReadOptions& options) {
                    Sources sources;
                    run_interruptibly(0, [&] { sources = open_sources(paths, options); });
                    return Dataset(std::move(sources));
                  })
      .def_static(
          "of_array",
          [](const Input<std::uint8_t>& bytes, const std::string& type,
             const std::vector<std::uint64_t>& shape, const ReadOptions& options) {
            return Dataset(array_in_memory(
                {reinterpret_cast<const char*>(bytes.data()), bytes.size()}, type, shape, options));
          })
      .def_static(
          "of_point_sets",
          [](const std::vector<Input<double>>& points, const std::vector<Input<double>>& masses) {
            std::vector<PointsView> sets(points.size());
            for (std::size_t k = 0; k < sets.size(); ++k)
              sets[k] = {values(points[k]), values(masses[k])};
            return Dataset(point_sets_in_memory(std::move(sets), points.front().shape(1)));
          })
      .def_static(
          "of_graphs", [](const std::vector<Input<std::uint32_t>>& edges,
                          const std::vector<Input<double>>& masses, const ReadOptions& options) {
            std::vector<Graph> graphs(edges.size());
            for (std::size_t k = 0; k < graphs.size(); ++k) {
              const auto ends = values(edges[k]);
              const auto weights = values(masses[k]);
              graphs[k] = {
                  weights.size(), {ends.begin(), ends.end()}, {weights.begin(), weights.end()}};
            }
            return Dataset(graphs_in_memory(std::move(graphs), options));
          });
}

nb::tuple centre_columns(const Result& result) {
  const CoresetTree& tree = result.tree;
  const auto slots = tree.input_order();
  nb::list names;
  for (const Slot slot : slots)
    names.append(nb::bytes(tree.nodes[slot].name.data(), tree.nodes[slot].name.size()));
  return nb::make_tuple(
      column<std::int64_t>(slots, [&](Slot slot) { return tree.nodes[slot].index; }),
      column<std::int64_t>(slots, [&](Slot slot) { return tree.nodes[slot].weight; }), names);
}

nb::tuple align_dataset(const Result& result, const Dataset& tests, bool normalize, bool square,
                        bool greedy, nb::handle listener) {
  std::vector<AlignedInstance> aligned;
  const AlignReport report = run(listener, [&](Progress& progress) {
    Team alone;
    return align_all(Aligner(result.tree, {normalize, square, greedy}), *tests.sources,
                     {alone, progress}, [&](std::span<AlignedInstance> part) {
                       for (auto& instance : part)
                         aligned.emplace_back(std::move(instance)).record = {};
                     });
  });
  nb::list rows;
  for (const auto& [index, record, points, alignment] : aligned) {
    const Motion& motion = alignment.motion;
    rows.append(nb::make_tuple(column<double>(points.coordinates(), std::identity{}),
                               alignment.centre, alignment.distance, motion.scale, motion.rotation,
                               motion.apply(std::vector<double>(motion.dimension()))));
  }
  return nb::make_tuple(rows, report.share_outside);
}

void bind_results(nb::module_& module) {
  nb::class_<Result>(module, "Result")
      .def_ro("summary", &Result::summary)
      .def("read_options",
           [](const Result& result, const std::string& format) {
             return result.tree.read_options(format);
           })
      .def("centres", &centre_columns)
      .def("assignments",
           [](const Result& result) {
             return nb::make_tuple(column<std::int64_t>(result.assignments, &Assignment::centre),
                                   column<double>(result.assignments, &Assignment::distance));
           })
      .def("align", &align_dataset)
      .def("save", [](const Result& result, const std::filesystem::path& directory, bool force) {
        run_interruptibly(0, [&] { save(result, directory, force); });
      });
  module.def("load", [](const std::filesystem::path& directory) {
    Result result;
    run_interruptibly(0, [&] { result = load(directory); });
    return result;
  });
}

void bind_jobs(nb::module_& module) {
  module.def(
      "select",
      [](const Dataset& data, const Settings& settings, std::optional<double> percent,
         nb::handle listener) {
        return run(listener, [&](Progress& progress) {
          return select(data.sources, settings, percent, progress);
        });
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("distances", [](const Dataset& first, const Dataset& second,
                             const Comparison& comparison, bool fast, nb::handle listener) {
    std::vector<double> lower;
    std::vector<double> upper;
    std::size_t rows = 0;
    const Pairing pairing = &first == &second ? Pairing::triangle : Pairing::all;
    run(listener, [&](Progress& progress) {
      Team alone;
      measure_distances(*first.sources, *second.sources, {comparison, fast, pairing},
                        {alone, progress}, [&](std::span<const PairDistance> pairs) {
                          for (const PairDistance& pair : pairs) {
                            lower.push_back(pair.lower_bound);
                            upper.push_back(pair.distance);
                            rows = pair.first + 1;
                          }
                        });
    });
    return nb::make_tuple(rows, to_numpy(std::move(lower)), to_numpy(std::move(upper)));
  });
  nb::class_<StreamBuilder>(module, "StreamBuilder")
      .def(nb::init<Settings, const std::filesystem::path&>())
      .def("count", &StreamBuilder::count)
      .def("add",
           [](StreamBuilder& builder, const Dataset& data, nb::handle listener) {
             run(listener, [&](Progress& progress) { builder.add(data.sources, progress); });
           })
      .def("result", [](StreamBuilder& builder, nb::handle listener) {
        return run(listener, [&](Progress&) { return builder.result(); });
      });
}

/// Messages quote the input, which need not be UTF-8.
void raise(PyObject* type, const std::exception& error) {
  const std::string text = error.what();
  PyErr_SetObject(type,
                  nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace")).ptr());
}

void translate(const std::exception_ptr& pointer, void* /*payload*/) {
  try {
    std::rethrow_exception(pointer);
  } catch (const InputError& error) {
    raise(PyExc_ValueError, error);
  } catch (const std::bad_alloc& error) {
    PyErr_SetString(PyExc_MemoryError, get_error_message(error));
  } catch (const std::system_error& error) {
    raise(PyExc_OSError, error);
  }
}

}  // namespace
}  // namespace wcoreset::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): the macro's signature
  using namespace wcoreset::python;
  nb::register_exception_translator(translate);
  bind_settings(module);
  bind_datasets(module);
  bind_results(module);
  bind_jobs(module);
  bind_geometry(module);
  module.attr("version") = WCORESET_VERSION;
}
