# The accuracy and reach tests also run on the vectors that other_lanes.c chooses. They need GNU's
# linker, and would only repeat themselves on another platform.
if(CMAKE_CROSSCOMPILING OR APPLE OR WIN32)
  return()
endif()
add_library(other_lanes OBJECT other_lanes.c)
target_include_directories(other_lanes PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/host)
target_compile_options(other_lanes PRIVATE -Og -Wno-psabi)
target_link_libraries(other_lanes PUBLIC test_support)
target_link_options(other_lanes INTERFACE
  LINKER:--wrap=ambi_host_path_for LINKER:--wrap=ambi_opencl_lanes)
foreach(subject accuracy reach)
  add_executable(test_other_lanes_${subject} test_${subject}.c)
  target_link_libraries(test_other_lanes_${subject} PRIVATE other_lanes)
  set_target_properties(test_other_lanes_${subject} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_test(NAME other_lanes_${subject} COMMAND test_other_lanes_${subject})
  set_tests_properties(other_lanes_${subject} PROPERTIES TIMEOUT ${test_timeout}
    ENVIRONMENT "${test_sanitizer_options};AMBIENCE_TEST_PATHS=widest")
endforeach()
