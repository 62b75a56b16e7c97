ambience_add_module(viz_panels
  SOURCES
    bars.c
    device_panel.c
    dialogs.c
    file_dialog.c
    map_controls.c
    map_cursors.c
    map_panel.c
    map_view.c
    messages.c
    mixer_panel.c
    probe_panel.c
    probe_plot.c
    radio_panel.c
    requests_panel.c
    screen.c
  LINK viz_ui viz_viewer)
