find_package(CLI11 REQUIRED)

add_executable(wcoreset
  align.cpp arguments.cpp build.cpp common.cpp console.cpp distance.cpp generate.cpp info.cpp
  kernel.cpp main.cpp report.cpp stream.cpp subset.cpp verify.cpp)
target_include_directories(wcoreset PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(wcoreset PRIVATE wcoreset::jobs wcoreset::mpi_jobs wcoreset::report CLI11::CLI11 fmt::fmt)
target_compile_options(wcoreset PRIVATE -O1)  # nothing here is hot
set_target_properties(wcoreset PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS WCORESET_VERSION="${PROJECT_VERSION}")
wcoreset_set_warnings(wcoreset)
