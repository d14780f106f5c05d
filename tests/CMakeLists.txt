wcoreset_add_test(core_test SOURCES core/parallel_test.cpp LINK wcoreset::core)
wcoreset_add_test(transport_test SOURCES transport/solver_test.cpp LINK wcoreset::transport hwy::hwy)
wcoreset_add_test(metric_test SOURCES metric/rwd_test.cpp
                  LINK wcoreset::geometry wcoreset::metric hwy::hwy)
wcoreset_add_test(coreset_test SOURCES coreset/concentration_test.cpp coreset/selection_test.cpp
                  LINK wcoreset::coreset)
