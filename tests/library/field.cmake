# The tests of the field, its kernels and the devices.

# Every test with this label, from here or from its own test_NAME.cmake, also runs under Oclgrind.
set_property(TEST accuracy batch_shapes resident_batches sweep sweep_changes texture APPEND PROPERTY
  LABELS kernels)

if(NOT AMBIENCE_OPENCL OR CMAKE_CROSSCOMPILING)
  set_property(TEST ${library_tests} APPEND PROPERTY ENVIRONMENT AMBIENCE_TEST_PATHS=host)
  return()
endif()

# These replace entries in the library's table of OpenCL functions.
add_library(opencl_faults STATIC opencl_faults.c)
target_include_directories(opencl_faults PUBLIC ${PROJECT_SOURCE_DIR}/host)
target_include_directories(opencl_faults SYSTEM PUBLIC ${OpenCL_INCLUDE_DIR})
target_link_libraries(opencl_faults PUBLIC test_support)
foreach(name IN LISTS library_tests)
  if(name MATCHES ^device_)
    target_link_libraries(test_${name} PRIVATE opencl_faults)
  endif()
endforeach()

# Oclgrind replaces the OpenCL loader by preloading itself, which a sanitizer does not allow.
if(AMBIENCE_SANITIZE)
  return()
endif()
find_program(OCLGRIND oclgrind)
if(NOT OCLGRIND)
  message(STATUS "Leaving out the tests on a simulated OpenCL device: Oclgrind was not found")
  return()
endif()
foreach(name IN LISTS library_tests)
  get_test_property(${name} LABELS labels)
  if(kernels IN_LIST labels)
    add_test(NAME oclgrind_${name}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/under_oclgrind.sh $<TARGET_FILE:test_${name}>)
    set_tests_properties(oclgrind_${name} PROPERTIES LABELS oclgrind TIMEOUT ${test_timeout})
  endif()
endforeach()
