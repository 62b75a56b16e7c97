ambience_add_test(archive)
ambience_add_test(lights)
ambience_add_test(radio)
ambience_add_test(radio_model)
ambience_add_test(radio_threads LABELS threads)
ambience_add_test(records)
ambience_add_test(requests)
ambience_add_test(signals LABELS threads)
ambience_add_test(systems_allocation)

include(field.cmake)

ambience_add_test(listener)
ambience_add_test(listener_text)
ambience_add_test(listener_threads LABELS threads)
# Few machines have a locale with a decimal comma installed, so one is made. It is written in spite
# of localedef's complaints about the categories that it lacks.
execute_process(COMMAND localedef -c -i ${CMAKE_CURRENT_SOURCE_DIR}/comma.locale
  ${CMAKE_CURRENT_BINARY_DIR}/comma OUTPUT_QUIET ERROR_QUIET)
set_property(TEST listener_text APPEND PROPERTY ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
