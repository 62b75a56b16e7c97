ambience_add_module(viz_draw
  SOURCES
    canvas.c
    color.c
    fonts.c
    icons.c
    lettering.c
    shapes.c
    snapshot.c
  LINK sim_png PkgConfig::DRAWING)

# Lets square roots and comparisons in the pixel loops be single instructions.
target_compile_options(viz_draw PRIVATE -fno-math-errno -fno-trapping-math)
