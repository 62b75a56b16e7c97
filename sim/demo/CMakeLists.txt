ambience_add_module(sim_demo
  SOURCES
    buildings.c
    countryside.c
    demo.c
    land.c
    main_roads.c
    network.c
    services.c
    shapes.c
    streets.c
  LINK sim_scene)
# Lets sqrtf be one instruction; results are the same.
target_compile_options(sim_demo PRIVATE -fno-math-errno)
