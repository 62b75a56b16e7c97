ambience_add_module(viz_viewer
  SOURCES
    accelerator.c
    advance.c
    background.c
    brush.c
    chooser.c
    commands.c
    document.c
    file_watch.c
    files_open.c
    files_save.c
    history.c
    notices.c
    pointer.c
    probe.c
    viewer.c
  LINK viz_map viz_live_sound Threads::Threads)
