# Defines the target `cmocka`, if it can. A cross build compiles it from the source that
# fetch_cmocka.sh unpacks, since distributions have no build of it for Windows, and installing the
# one for Arm would add a second architecture to the machine's package manager.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
  if(CMOCKA_FOUND)
    add_library(cmocka ALIAS PkgConfig::CMOCKA)
  endif()
elseif(EXISTS ${AMBIENCE_CMOCKA_SOURCE}/src/cmocka.c)
  add_library(cmocka STATIC ${AMBIENCE_CMOCKA_SOURCE}/src/cmocka.c)
  target_include_directories(cmocka SYSTEM PUBLIC ${AMBIENCE_CMOCKA_SOURCE}/include)
  target_compile_options(cmocka PRIVATE -w -O0)
  target_compile_definitions(cmocka PUBLIC CMOCKA_STATIC PRIVATE _GNU_SOURCE
    HAVE_GCC_THREAD_LOCAL_STORAGE HAVE_INTTYPES_H HAVE_MALLOC_H HAVE_SIGNAL_H HAVE_STRINGS_H)
endif()
