ambience_add_module(sim_source
  SOURCES
    kind.c
    source.c
  LINK sim_demo sim_scene sim_city sim_save)
