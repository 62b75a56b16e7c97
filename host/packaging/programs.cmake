# Installs every executable target in a folder and its subfolders. A program whose libraries are
# missing has no target, and so is left out.
function(ambience_install_programs folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL EXECUTABLE)
      install(TARGETS ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child ${children})
    ambience_install_programs(${child})
  endforeach()
endfunction()

ambience_install_programs(${PROJECT_SOURCE_DIR}/sim)
ambience_install_programs(${PROJECT_SOURCE_DIR}/viz)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/ DESTINATION ${CMAKE_INSTALL_DATADIR}/ambience)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC
  PATTERN __pycache__ EXCLUDE)
