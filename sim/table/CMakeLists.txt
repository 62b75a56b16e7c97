ambience_add_module(sim_table
  SOURCES
    csv_write.c
    form.c
    input.c
    layout.c
    listener_path.c
    npy.c
    number_form.c
    number_format.c
    number_parse.c
    point_array.c
    points.c
    record.c
    table.c
    text_stream.c
  LINK sim_support)
