# Everything that the build needs, for machines without root: see docs/installing.md.
name: wcoreset
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - c-compiler
  - cmake
  - ninja
  - cereal
  - cli11
  - eigen
  - fast_float
  - fmt
  - libboost-devel
  - libboost-mpi
  - libhwy
  - libzip
  - nlohmann_json
  - openmpi
  - xxhash
  - zlib
  - python>=3.11
  - numpy
  - pip
