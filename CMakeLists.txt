cmake_minimum_required(VERSION 3.21)

file(STRINGS host/include/ambience/base.h version_lines REGEX "^#define AMB_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts "." version)
project(ambience VERSION ${version} LANGUAGES C
  DESCRIPTION "What a game's world sounds like at any place")

# pip builds the Python package with only the host path where there are no OpenCL headers.
if(SKBUILD)
  find_path(OpenCL_INCLUDE_DIR NAMES CL/cl.h OpenCL/cl.h)
  if(NOT OpenCL_INCLUDE_DIR)
    set(AMBIENCE_OPENCL OFF CACHE BOOL "")
  endif()
endif()

option(AMBIENCE_OPENCL "Run kernels through OpenCL; OFF builds only the host path" ON)
option(AMBIENCE_LINK "Let games open the live link; OFF leaves sockets out of the library" ON)
option(AMBIENCE_PROGRAMS "Build the command, the viewer and the importer" ${PROJECT_IS_TOP_LEVEL})
option(AMBIENCE_TESTS "Build the tests and the benchmark" ${AMBIENCE_PROGRAMS})
option(AMBIENCE_INSTALL "Make the install and CPack rules" ${PROJECT_IS_TOP_LEVEL})
option(AMBIENCE_FUZZ "Build the libFuzzer targets; needs clang and AMBIENCE_SANITIZE" OFF)
option(AMBIENCE_WERROR "Treat warnings as errors" OFF)
set(AMBIENCE_SANITIZE "" CACHE STRING "Sanitizers for everything, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wundef -Wformat=2
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  $<$<BOOL:${AMBIENCE_WERROR}>:-Werror>)
if(AMBIENCE_SANITIZE)
  add_compile_options(-fsanitize=${AMBIENCE_SANITIZE} -fno-sanitize-recover=all
    -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${AMBIENCE_SANITIZE})
endif()
if(AMBIENCE_FUZZ)
  # Count edges only. Tracing comparisons would make this build's other tests several times slower.
  add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
add_subdirectory(host)

# A sanitized library cannot be loaded into Python.
if(SKBUILD OR (AMBIENCE_TESTS AND NOT AMBIENCE_SANITIZE))
  add_subdirectory(host/bindings/python)
endif()

if(AMBIENCE_PROGRAMS)
  find_package(PkgConfig REQUIRED)
  include(sim/module.cmake)
  add_subdirectory(sim)
  add_subdirectory(viz)
  include(sim/cli/man/man_page.cmake)
endif()

if(AMBIENCE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(AMBIENCE_INSTALL)
  add_subdirectory(host/packaging)
endif()
