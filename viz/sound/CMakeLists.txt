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

ambience_add_module(viz_sound
  SOURCES
    alarm.c
    audio_feed.c
    landmarks.c
    limiter.c
    listener_setup.c
    loop.c
    loop_folder.c
    mixer.c
    seam.c
    sound_options.c
  LINK viz_beds sim_cli PkgConfig::SOUND_FILES)
target_include_directories(viz_sound SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

pkg_check_modules(SDL_AUDIO IMPORTED_TARGET GLOBAL sdl2)
if(SDL_AUDIO_FOUND)
  ambience_add_module(viz_live_sound
    SOURCES
      audio_device.c
      live_controls.c
      live_sound.c
    LINK viz_sound PkgConfig::SDL_AUDIO)
endif()
