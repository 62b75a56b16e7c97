ambience_add_module(viz_map
  SOURCES
    camera.c
    field_picture.c
    figures.c
    ground.c
    ground_cache.c
    legend.c
    lights.c
    look.c
    map_options.c
    markers.c
    palette.c
    range.c
  LINK viz_draw sim_cli)
