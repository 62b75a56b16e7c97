ambience_add_module(sim_support
  SOURCES
    memory.c
    problem.c
    text.c
  LINK ambience::static)
