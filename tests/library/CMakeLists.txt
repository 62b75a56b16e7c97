ambience_add_tests_here()
ambience_run_under_thread_sanitizer(signals)
get_directory_property(library_tests TESTS)
if(CMAKE_CROSSCOMPILING)
  # A skipped test would hide that a feature does not work on that platform.
  set_property(TEST ${library_tests} PROPERTY FAIL_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
endif()
include(field.cmake)

if(WIN32)
  set(comma_locale German)
else()
  # Few machines have a locale with a decimal comma installed, so one is made. localedef complains
  # about the categories that it lacks, but writes it.
  set(comma_locale comma)
  execute_process(COMMAND localedef -c -i ${CMAKE_CURRENT_SOURCE_DIR}/comma.locale
    ${CMAKE_CURRENT_BINARY_DIR}/comma OUTPUT_QUIET ERROR_QUIET)
  set_property(TEST listener_text APPEND PROPERTY ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()
target_compile_definitions(test_listener_text PRIVATE COMMA_LOCALE="${comma_locale}")
