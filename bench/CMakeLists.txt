add_library(wcoreset_kernels MODULE kernels.cpp)
target_link_libraries(wcoreset_kernels PRIVATE wcoreset::metric wcoreset::transport hwy::hwy)
set_target_properties(wcoreset_kernels PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
wcoreset_set_warnings(wcoreset_kernels)
