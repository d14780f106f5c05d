wcoreset_add_module(embedding
  SOURCES
    adjacency.cpp
    automorphism.cpp
    canonical_order.cpp
    embedding.cpp
    linear_algebra.cpp
    methods.cpp
    partition.cpp
    shortest_paths.cpp
  PUBLIC wcoreset::core
  PRIVATE Eigen3::Eigen fmt::fmt)
# Without errno, loops of square roots become vector code.
target_compile_options(wcoreset_embedding PRIVATE -fno-math-errno)
