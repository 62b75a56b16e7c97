pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

ambience_add_module(sim_scene
  SOURCES
    emitter_table.c
    field_flags.c
    json_file.c
    json_place.c
    json_values.c
    junction_lights.c
    names.c
    projection.c
    read_places.c
    scene.c
    scene_check.c
    scene_read.c
    scene_write.c
  LINK sim_support sim_table PkgConfig::JANSSON)
