# The tests of the field, its kernels and the devices.

set(kernel_tests accuracy batch_shapes resident_batches sweep texture)
set_property(TEST ${kernel_tests} APPEND PROPERTY LABELS kernels)

if(NOT AMBIENCE_OPENCL)
  set_property(TEST field_threads ${kernel_tests} APPEND PROPERTY
    ENVIRONMENT AMBIENCE_TEST_PATHS=host)
  return()
endif()

# Sends the library's calls of each OpenCL function that `source` names to its __wrap_ version there.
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
if(NOT AMBIENCE_SANITIZE)
  foreach(name IN LISTS kernel_tests)
    add_test(NAME oclgrind_${name}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/under_oclgrind.sh $<TARGET_FILE:test_${name}>)
    set_tests_properties(oclgrind_${name} PROPERTIES LABELS oclgrind TIMEOUT ${test_timeout})
  endforeach()
endif()
