#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <functional>
#include <span>

#include "wcoreset/core/progress.hpp"

namespace wcoreset::python {

namespace nb = nanobind;

template <class Number>
using Input = nb::ndarray<const Number, nb::c_contig, nb::device::cpu>;

template <class Number>
std::span<const Number> values(const Input<Number>& array) {
  return {array.data(), array.size()};
}

template <class Number>
nb::object to_numpy(std::vector<Number> numbers) {
  auto* held = new std::vector<Number>(std::move(numbers));
  const nb::capsule owner(
      held, [](void* pointer) noexcept { delete static_cast<std::vector<Number>*>(pointer); });
  return nb::ndarray<nb::numpy, Number>(held->data(), {held->size()}, owner).cast();
}

template <class Number, class Range, class Field>
nb::object column(const Range& rows, const Field& field) {
  std::vector<Number> numbers;
  numbers.reserve(rows.size());
  for (const auto& row : rows) numbers.push_back(static_cast<Number>(std::invoke(field, row)));
  return to_numpy(std::move(numbers));
}

/// Runs `work` without the GIL on `threads` threads; 0 means one per CPU. If a Python signal
/// handler raises, as on Ctrl-C, it cancels `work` and rethrows that exception.
void run_interruptibly(std::size_t threads, const std::function<void()>& work);

/// The same, with the thread count of `listener`, which also receives the progress.
void run_with_listener(nb::handle listener, const std::function<void(Progress&)>& work);

/// Returns `work(progress)`, computed by `run_with_listener`.
template <class Work>
auto run(nb::handle listener, const Work& work) {
  using Value = std::invoke_result_t<Work, Progress&>;
  if constexpr (std::is_void_v<Value>) {
    run_with_listener(listener, work);
  } else {
    Value result;
    run_with_listener(listener, [&](Progress& progress) { result = work(progress); });
    return result;
  }
}

void bind_geometry(nb::module_& module);

}  // namespace wcoreset::python
