ambience_add_module(viz_window
  SOURCES
    events.c
    video.c
    window.c
  LINK viz_panels)

add_executable(ambience-view main.c)
target_link_libraries(ambience-view PRIVATE viz_window)
