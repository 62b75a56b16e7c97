target_link_options(test_audio_feed PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign
  LINKER:--wrap=pthread_mutex_lock)
