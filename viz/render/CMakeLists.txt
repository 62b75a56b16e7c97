add_executable(ambience-render main.c)
target_link_libraries(ambience-render PRIVATE viz_map)
