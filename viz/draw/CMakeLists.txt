ambience_add_module(viz_draw LINK sim_formats PkgConfig::DRAWING)

# Lets square roots and comparisons in the pixel loops be single instructions.
target_compile_options(viz_draw PRIVATE -fno-math-errno -fno-trapping-math)
