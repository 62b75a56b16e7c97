# The Python package's own copy of the library. It has one name on every system, and no soname that
# could be confused with an installed copy's.
add_library(ambience_python MODULE columns.c threads.c $<TARGET_OBJECTS:ambience_objects>)
target_include_directories(ambience_python PRIVATE ${PROJECT_SOURCE_DIR}/host)
target_link_libraries(ambience_python PRIVATE ambience_static Threads::Threads)
set(package ${PROJECT_BINARY_DIR}/python/ambience)
set_target_properties(ambience_python PROPERTIES
  PREFIX lib SUFFIX .so LIBRARY_OUTPUT_DIRECTORY ${package})
if(MINGW)
  target_compile_definitions(ambience_python PRIVATE AMB_BUILDING_SHARED)
  target_link_options(ambience_python PRIVATE -static)
endif()

set(abi_record ${PROJECT_SOURCE_DIR}/host/abi.txt)
if(SKBUILD)
  install(TARGETS ambience_python DESTINATION ambience)
  install(FILES ${abi_record} DESTINATION ambience)
else()
  # With PYTHONPATH=build/release/python, the sources run against this build.
  file(GLOB sources CONFIGURE_DEPENDS ambience/*.py ambience/py.typed)
  file(MAKE_DIRECTORY ${package})
  foreach(source IN LISTS sources abi_record)
    cmake_path(GET source FILENAME name)
    file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
  endforeach()
endif()
