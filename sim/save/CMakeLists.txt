ambience_add_module(sim_save
  SOURCES
    container.c
    save.c
    scene_section.c
  LINK sim_city PkgConfig::ZLIB)
