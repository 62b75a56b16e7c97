# The tests of the field, its kernels and the devices.

# Every test with this label, from here or from its own test_NAME.cmake, also runs under Oclgrind.
set_property(TEST accuracy batch_shapes resident_batches sweep texture APPEND PROPERTY
  LABELS kernels)

if(NOT AMBIENCE_OPENCL OR CMAKE_CROSSCOMPILING)
  set_property(TEST ${library_tests} APPEND PROPERTY ENVIRONMENT AMBIENCE_TEST_PATHS=host)
  return()
endif()

# For each OpenCL function clName in `source`, the library calls that file's __wrap_clName instead.
function(wrap_opencl test source)
  file(READ ${source} text)
  string(REGEX MATCHALL "cl[A-Z][A-Za-z]+" functions "${text}")
  list(REMOVE_DUPLICATES functions)
  list(TRANSFORM functions PREPEND LINKER:--wrap=)
  target_link_options(test_${test} PRIVATE ${functions})
endfunction()

wrap_opencl(device_choice test_device_choice.c)
target_sources(test_device_failures PRIVATE opencl_faults.c)
wrap_opencl(device_failures opencl_faults.c)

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
