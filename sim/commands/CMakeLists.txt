ambience_add_module(sim_commands
  SOURCES
    devices.c
    export.c
    inspect.c
    json_print.c
    sample.c
    sample_stream.c
  LINK sim_cli sim_export)

add_executable(ambience_command main.c)
set_target_properties(ambience_command PROPERTIES OUTPUT_NAME ambience)
target_link_libraries(ambience_command PRIVATE sim_commands sim_run)
