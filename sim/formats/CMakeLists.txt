pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET GLOBAL libpng)

ambience_add_module(sim_formats FOLDERS . json table LINK sim_base PkgConfig::JANSSON PkgConfig::PNG)
