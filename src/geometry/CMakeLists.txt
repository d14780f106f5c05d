wcoreset_add_module(geometry
  SOURCES annulus.cpp cover.cpp extents.cpp frame.cpp kernel.cpp outline.cpp
  PUBLIC wcoreset::core
  PRIVATE wcoreset::transport $<BUILD_INTERFACE:Eigen3::Eigen> fmt::fmt)
