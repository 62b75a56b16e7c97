ambience_add_tests_here()
ambience_run_under_thread_sanitizer(signals)
include(field.cmake)

# Few machines have a locale with a decimal comma installed, so one is made. It is written in spite
# of localedef's complaints about the categories that it lacks.
execute_process(COMMAND localedef -c -i ${CMAKE_CURRENT_SOURCE_DIR}/comma.locale
  ${CMAKE_CURRENT_BINARY_DIR}/comma OUTPUT_QUIET ERROR_QUIET)
set_property(TEST listener_text APPEND PROPERTY ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
