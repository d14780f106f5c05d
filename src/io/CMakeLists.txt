find_package(ZLIB REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
# Debian's CMake package of libzip fails unless its command-line tools are installed too.
find_path(LIBZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(LIBZIP_LIBRARY zip REQUIRED)

wcoreset_add_module(io
  SOURCES
    array_source.cpp
    attributes.cpp
    cvrp.cpp
    failure.cpp
    file_set.cpp
    files.cpp
    folder_writer.cpp
    formats/csv.cpp
    formats/csv_columns.cpp
    formats/cvrp_lines.cpp
    formats/dimacs.cpp
    formats/gpickle.cpp
    formats/graphs.cpp
    formats/list_pickle.cpp
    formats/metis.cpp
    formats/mis_lines.cpp
    formats/npy.cpp
    formats/npy_instance.cpp
    formats/npz.cpp
    formats/npz_format.cpp
    formats/pickle_item.cpp
    formats/tsp_lines.cpp
    formats/tsp_lists.cpp
    formats/tsplib.cpp
    formats/tsplib_constraints.cpp
    formats/tsplib_costs.cpp
    formats/tsplib_document.cpp
    generate.cpp
    label_content.cpp
    line_format.cpp
    line_reader.cpp
    line_sieve.cpp
    line_stream.cpp
    memory.cpp
    numpy_array.cpp
    open_sources.cpp
    pickle_machine.cpp
    pickle_opcodes.cpp
    pickle_values.cpp
    pipe_producers.cpp
    point_cloud.cpp
    point_set_writer.cpp
    random_instances.cpp
    sidecar_finder.cpp
    sidecar_names.cpp
    slotted_format.cpp
    text.cpp
    zip_archive.cpp
  PUBLIC wcoreset::core
  PRIVATE wcoreset::embedding fmt::fmt ZLIB::ZLIB ${LIBZIP_LIBRARY})
target_include_directories(wcoreset_io SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR} ${LIBZIP_INCLUDE_DIR})
