# What `cmake --install` and CPack deliver. No installed file holds an absolute path, so the tree
# can be moved.
include(library.cmake)
if(AMBIENCE_PROGRAMS)
  include(programs.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(package.cmake)
endif()
