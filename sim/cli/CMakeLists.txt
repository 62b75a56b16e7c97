ambience_add_module(sim_cli
  SOURCES
    device_options.c
    help.c
    input_options.c
    loaded_source.c
    option_values.c
    options.c
    program.c
    sampling_options.c
  LINK sim_source sim_table)
