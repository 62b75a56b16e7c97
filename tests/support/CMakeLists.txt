ambience_add_module(test_support
  SOURCES
    counting_allocator.c
    paths.c
    reference.c
    scratch.c
  LINK sim_base PkgConfig::CMOCKA Threads::Threads)
target_compile_definitions(test_support PUBLIC PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
