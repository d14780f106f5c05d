find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS bindings.cpp bridge.cpp geometry.cpp)
target_link_libraries(_core PRIVATE wcoreset::jobs wcoreset::geometry wcoreset::transport)
target_compile_definitions(_core PRIVATE WCORESET_VERSION="${PROJECT_VERSION}")
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION wcoreset)
else()
  # build/python is then a folder to import from.
  set(package ${CMAKE_CURRENT_BINARY_DIR}/wcoreset)
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package})
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/wcoreset wcoreset/*.py)
  foreach(module ${modules} learned)
    file(REMOVE ${package}/${module})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/wcoreset/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
