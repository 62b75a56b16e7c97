set(pytest -B -m pytest -q -p no:cacheprovider)
add_test(NAME python COMMAND ${test_python} ${pytest} ${CMAKE_CURRENT_SOURCE_DIR} --every-call
  --ignore ${CMAKE_CURRENT_SOURCE_DIR}/test_panda_valley.py)
set(tests python)

# `./dev` installs Panda3D there.
set(venv_python ${PROJECT_SOURCE_DIR}/build/venv/bin/python)
if(EXISTS ${venv_python} AND TARGET ambience-listen)
  add_test(NAME python_panda_valley
    COMMAND ${venv_python} ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/test_panda_valley.py)
  list(APPEND tests python_panda_valley)
else()
  message(STATUS "Leaving out the Panda3D example's test: it needs `listen`, and build/venv")
endif()

set_tests_properties(${tests} PROPERTIES TIMEOUT ${test_timeout} ENVIRONMENT
  "PYTHONPATH=${PROJECT_BINARY_DIR}/python;AMBIENCE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
