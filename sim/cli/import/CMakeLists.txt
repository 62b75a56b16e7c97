add_executable(ambience-import geotiff_command.c import_command.c main.c)
target_link_libraries(ambience-import PRIVATE sim_gdal sim_commands)
