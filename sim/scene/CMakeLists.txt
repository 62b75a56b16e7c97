ambience_add_module(sim_scene
  SOURCES
    scene.c
  LINK sim_support)
