find_package(cereal REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

wcoreset_add_module(results
  SOURCES ledger.cpp output.cpp sealed_file.cpp settings.cpp stored.cpp summary.cpp tables.cpp
          text_file.cpp atomic_file.cpp directory_lock.cpp file_system.cpp manifest.cpp
          manifest_inference.cpp user_files.cpp
  PUBLIC wcoreset::coreset
  PRIVATE wcoreset::io cereal::cereal fmt::fmt nlohmann_json::nlohmann_json ${XXHASH_LIBRARY})
set_source_files_properties(summary.cpp PROPERTIES
  COMPILE_DEFINITIONS WCORESET_VERSION="${PROJECT_VERSION}")
