# Vector code is compiled once for each instruction set; it needs vectors of a known size.
add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

# From fmt 12.2, the light header <fmt/core.h> declares fmt::format only with this.
add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)

# Neither changes a result: nothing interposes these symbols, or reads errno after a square root.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition> -fno-math-errno)

function(wcoreset_set_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                         $<$<BOOL:${WCORESET_WERROR}>:-Werror>)
endfunction()

# A static library wcoreset::NAME. Private headers are included by their path below src/.
function(wcoreset_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(wcoreset_${name} STATIC ${ARG_SOURCES})
  add_library(wcoreset::${name} ALIAS wcoreset_${name})
  target_include_directories(wcoreset_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src
                             PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_compile_features(wcoreset_${name} PUBLIC cxx_std_20)
  target_link_libraries(wcoreset_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  wcoreset_set_warnings(wcoreset_${name})
endfunction()

function(wcoreset_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LINK")
  add_executable(${name} ${ARG_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE ${ARG_LINK} GTest::gtest_main)
  target_compile_options(${name} PRIVATE -O1)  # the libraries do the work; this halves the build
  wcoreset_set_warnings(${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()
