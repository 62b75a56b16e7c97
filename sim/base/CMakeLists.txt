pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
pkg_check_modules(ICU REQUIRED IMPORTED_TARGET GLOBAL icu-uc icu-i18n)

ambience_add_module(sim_base LINK ambience::static Threads::Threads PkgConfig::ZLIB PkgConfig::ICU)

# The assets are installed in DATADIR/ambience. A link gives the build tree the same shape.
file(RELATIVE_PATH assets_from_programs
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/ambience)
target_compile_definitions(sim_base PRIVATE ASSETS_FROM_PROGRAMS="${assets_from_programs}")
cmake_path(SET assets_link NORMALIZE ${PROJECT_BINARY_DIR}/bin/${assets_from_programs})
cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${assets_link} link_is_in_build_tree)
if(link_is_in_build_tree)
  cmake_path(GET assets_link PARENT_PATH link_folder)
  file(MAKE_DIRECTORY ${link_folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/assets ${assets_link} SYMBOLIC)
endif()
