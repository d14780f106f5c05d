find_package(nlohmann_json REQUIRED)

file(READ page.css stylesheet)
file(CONFIGURE OUTPUT page_css.inc CONTENT "R\"css(@stylesheet@)css\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css)

wcoreset_add_module(report
  SOURCES centre_sections.cpp markup.cpp measure.cpp page.cpp report.cpp
  PUBLIC wcoreset::jobs
  PRIVATE wcoreset::transport fmt::fmt nlohmann_json::nlohmann_json)
target_include_directories(wcoreset_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(wcoreset_report PRIVATE -O1)  # the other modules do the work
