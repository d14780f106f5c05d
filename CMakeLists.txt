cmake_minimum_required(VERSION 3.22)
project(wcoreset VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Coresets of point sets under the Wasserstein distance up to rigid motion")

option(WCORESET_TESTS "Build the tests and the benchmark kernels" OFF)
option(WCORESET_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Targets.cmake)

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

add_subdirectory(src/core)
add_subdirectory(src/io)

if(WCORESET_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  add_subdirectory(tests/io)
endif()
