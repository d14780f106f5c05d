# NAME.cpp becomes fuzz_NAME, which scripts/fuzz starts from the files in seeds/NAME.
# Other builds only compile it, so that it stays current and the linter sees it.
function(wcoreset_add_fuzzer name)
  if(WCORESET_FUZZ)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp)
    target_compile_options(fuzz_${name} PRIVATE -O0)
  endif()
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  wcoreset_set_warnings(fuzz_${name})
endfunction()

wcoreset_add_fuzzer(binary_files wcoreset::io)
wcoreset_add_fuzzer(instance_texts wcoreset::io wcoreset::embedding)
wcoreset_add_fuzzer(lines_and_tables wcoreset::io)
wcoreset_add_fuzzer(tree_file wcoreset::jobs)
