ambience_add_module(sim_export
  SOURCES
    export.c
    write_numbers.c
    write_png.c
  LINK sim_cli sim_png)
