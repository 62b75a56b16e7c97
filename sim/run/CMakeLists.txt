ambience_add_module(sim_run
  SOURCES
    event_log.c
    run.c
  LINK sim_cli sim_save sim_source PkgConfig::JANSSON)
