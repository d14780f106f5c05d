wcoreset_add_module(metric
  SOURCES congruence.cpp exact_planar.cpp fit.cpp linear_algebra.cpp metric.cpp paper_rwd.cpp
          planar_signature.cpp planar_sketch.cpp profile.cpp rigid_shape.cpp rounding.cpp rwd.cpp
          solid_sketch.cpp wasserstein.cpp
  PUBLIC wcoreset::core
  PRIVATE wcoreset::geometry wcoreset::transport $<BUILD_INTERFACE:Eigen3::Eigen> hwy::hwy)
