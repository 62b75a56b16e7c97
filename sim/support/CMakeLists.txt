ambience_add_module(sim_support
  SOURCES
    input_file.c
    memory.c
    problem.c
    text.c
  LINK ambience::static)
