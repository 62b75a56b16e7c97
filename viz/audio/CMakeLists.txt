pkg_check_modules(SOUND_FILES IMPORTED_TARGET GLOBAL sndfile samplerate)
if(NOT SOUND_FILES_FOUND)
  message(STATUS "Leaving out listen and view: libsndfile or libsamplerate was not found")
  return()
endif()

# Built in, so that a program sounds the same wherever it is copied.
set(shipped_settings ${PROJECT_SOURCE_DIR}/assets/listener.conf)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shipped_settings})
file(READ ${shipped_settings} digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${digits})
file(CONFIGURE OUTPUT listener_conf.inc CONTENT "${bytes}\n")

set(live_sources audio_device.c live_controls.c live_sound.c)
ambience_add_module(viz_audio FOLDERS . synth EXCEPT ${live_sources}
  LINK sim_scene PkgConfig::SOUND_FILES)
target_include_directories(viz_audio SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Without errno a square root is one instruction.
target_compile_options(viz_audio PRIVATE -fno-math-errno)

pkg_check_modules(SDL_AUDIO IMPORTED_TARGET GLOBAL sdl2)
if(SDL_AUDIO_FOUND)
  ambience_add_module(viz_live_sound SOURCES ${live_sources} LINK viz_audio PkgConfig::SDL_AUDIO)
endif()
