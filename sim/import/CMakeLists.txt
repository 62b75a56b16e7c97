set(rules_file ${PROJECT_SOURCE_DIR}/assets/import-rules.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rules_file})
file(READ ${rules_file} rules_bytes HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," rules_bytes "${rules_bytes}")
file(CONFIGURE OUTPUT built_in_rules.c @ONLY CONTENT
  "#include \"import/rules/rules.h\"\nconst char built_in_rules[] = {@rules_bytes@ 0};\n")

# All but reading the files, so it builds and is tested without GDAL.
ambience_add_module(sim_import FOLDERS . geometry rules SOURCES ${CMAKE_CURRENT_BINARY_DIR}/built_in_rules.c
  LINK sim_scene)

find_package(GDAL 3.4 QUIET)
find_package(ZLIB QUIET)
if(NOT GDAL_FOUND OR NOT ZLIB_FOUND)
  message(STATUS "Leaving out `ambience import` and GeoTIFF export: they need GDAL 3.4 or newer "
    "and zlib (on Debian, libgdal-dev)")
  return()
endif()

ambience_add_module(sim_gdal FOLDERS gdal readers LINK sim_import GDAL::GDAL ZLIB::ZLIB)
