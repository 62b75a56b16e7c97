ambience_add_module(sim_source
  SOURCES
    source.c
  LINK sim_demo sim_scene $<TARGET_NAME_IF_EXISTS:sim_city> $<TARGET_NAME_IF_EXISTS:sim_save>)
