pkg_check_modules(PNG REQUIRED IMPORTED_TARGET GLOBAL libpng)
ambience_add_module(sim_png
  SOURCES
    png_file.c
  LINK sim_support PkgConfig::PNG)
