ambience_add_module(viz_beds
  SOURCES
    bed.c
    calls.c
    distance.c
    drones.c
    passes.c
    recipes.c
    speech.c
    taps.c
    voice_bank.c
  LINK sim_support)
# Without errno a square root is one instruction.
target_compile_options(viz_beds PRIVATE -fno-math-errno)
