ambience_add_module(viz_ui
  SOURCES
    ui.c
    widgets.c
  LINK viz_draw)
