# Makes ambience.1 from the --help of the programs that are built. Include it after all of them.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
set(man_programs ambience_command)
foreach(sibling view render listen import)
  if(TARGET ambience-${sibling})
    list(APPEND man_programs ambience-${sibling})
  endif()
endforeach()
add_custom_command(OUTPUT ambience.1
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:ambience_command> -DVERSION=${PROJECT_VERSION}
    -P ${CMAKE_CURRENT_LIST_DIR}/help_to_man.cmake
  DEPENDS ${man_programs} ${CMAKE_CURRENT_LIST_DIR}/help_to_man.cmake
    ${CMAKE_CURRENT_LIST_DIR}/ambience.1.in)
add_custom_target(man_page ALL DEPENDS ambience.1)
if(AMBIENCE_INSTALL)
  install(FILES ${PROJECT_BINARY_DIR}/ambience.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
