# What people see and hear. A part whose libraries are missing is left out, with a message.
add_subdirectory(audio)

pkg_check_modules(DRAWING IMPORTED_TARGET GLOBAL sdl2 SDL2_ttf fontconfig cglm)
if(DRAWING_FOUND)
  add_subdirectory(draw)
  add_subdirectory(map)
else()
  message(STATUS "Leaving out view and render: SDL2, SDL2_ttf, fontconfig or cglm was not found")
endif()
if(TARGET viz_map AND TARGET viz_live_sound)
  add_subdirectory(viewer)
endif()
add_subdirectory(programs)
