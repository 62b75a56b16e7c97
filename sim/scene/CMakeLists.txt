ambience_add_module(sim_scene
  SOURCES
    projection.c
    scene.c
  LINK sim_support)
