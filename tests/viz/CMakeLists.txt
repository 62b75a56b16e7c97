if(TARGET viz_sound)
  ambience_add_test(audio_feed LINK viz_sound)
  target_link_options(test_audio_feed PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign
    LINKER:--wrap=pthread_mutex_lock)
  ambience_add_test(beds LINK viz_sound)
  ambience_add_test(mixer LINK viz_sound)
endif()
if(TARGET viz_live_sound)
  ambience_add_test(live_sound LINK viz_live_sound LABELS threads)
endif()
