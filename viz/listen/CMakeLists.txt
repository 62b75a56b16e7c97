if(NOT TARGET viz_sound)
  return()
endif()

ambience_add_module(viz_listen
  SOURCES
    flight.c
    wav.c
  LINK viz_sound)

add_executable(ambience-listen main.c)
target_link_libraries(ambience-listen PRIVATE viz_listen sim_source)
