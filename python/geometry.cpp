// The private bindings behind `wcoreset.geometry`, and the labels of `wcoreset.learned`.
#include "bridge.hpp"
#include "wcoreset/geometry/extents.hpp"
#include "wcoreset/transport/solver.hpp"

namespace wcoreset::python {
namespace {

PointSpan points_of(const Input<double>& array) { return {values(array), array.shape(1)}; }

PointSet point_set_of(const Input<double>& array) {
  return {{array.data(), array.data() + array.size()}, array.shape(1)};
}

double earth_movers(const Input<double>& x, const Input<double>& y) {
  const PointSet first = point_set_of(x), second = point_set_of(y);
  const std::size_t d = std::max(first.dimension(), second.dimension());
  auto origin = first.centroid();
  origin.resize(d);
  Cloud source, target;
  source.assign(first, origin, d);
  target.assign(second, origin, d);
  double distance = 0;
  run_interruptibly(1, [&] { distance = earth_movers_distance(source, target); });
  return distance;
}

void bind_kernels(nb::module_& module) {
  nb::enum_<KernelKind>(module, "KernelKind")
      .value("subset", KernelKind::subset)
      .value("relaxed", KernelKind::relaxed)
      .value("lifted", KernelKind::lifted);
  nb::class_<Kernel>(module, "Kernel")
      .def_ro("dimension", &Kernel::dimension)
      .def("coordinates", [](const Kernel& kernel) { return to_numpy(kernel.coordinates); })
      .def("indices", [](const Kernel& kernel) {
        return column<std::int64_t>(kernel.indices, std::identity{});
      });
  module.def("kernel",
             [](const Input<double>& points, double epsilon, KernelKind kind, nb::handle listener) {
               return run(listener, [&](Progress& progress) {
                 return epsilon_kernel(points_of(points), epsilon, kind, progress);
               });
             });
  nb::class_<KernelBuilder>(module, "KernelBuilder")
      .def(nb::init<double, KernelKind>())
      .def("add",
           [](KernelBuilder& builder, const Input<double>& points, nb::handle listener) {
             run(listener, [&](Progress& progress) { builder.add(points_of(points), progress); });
           })
      .def("result", [](const KernelBuilder& builder, nb::handle listener) {
        return run(listener, [&](Progress& progress) { return builder.result(progress); });
      });
}

void bind_extents(nb::module_& module) {
  nb::class_<Extent>(module, "Extent")
      .def_ro("centre", &Extent::centre)
      .def_ro("radii", &Extent::radii)
      .def_ro("axes", &Extent::axes)
      .def_ro("size", &Extent::size)
      .def_ro("lower_bound", &Extent::lower_bound);
  module.def("enclose", [](const std::string& name, const Input<double>& points, double epsilon,
                           nb::handle listener) {
    return run(listener, [&](Progress& progress) {
      const Figure figure = figure_named(name);
      const PointSpan whole = points_of(points);
      return enclose(figure, epsilon_kernel(whole, epsilon, kernel_kind_for(figure), progress),
                     whole);
    });
  });
}

}  // namespace

void bind_geometry(nb::module_& module) {
  bind_kernels(module);
  bind_extents(module);
  module.def("earth_movers_distance", &earth_movers);
}

}  // namespace wcoreset::python
