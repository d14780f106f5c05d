find_package(ZLIB REQUIRED)
wcoreset_add_test(io_test
  SOURCES binary_test.cpp instance_files_test.cpp lines_test.cpp
  LINK wcoreset::io fmt::fmt ZLIB::ZLIB)
