wcoreset_add_module(transport
  SOURCES basis.cpp cloud.cpp masses.cpp resample.cpp site_solver.cpp sites.cpp solver.cpp
  PUBLIC wcoreset::core
  PRIVATE $<BUILD_INTERFACE:Boost::headers> hwy::hwy)
