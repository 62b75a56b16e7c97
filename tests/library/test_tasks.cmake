# It tests a function that is internal to the library.
target_include_directories(test_tasks PRIVATE ${PROJECT_SOURCE_DIR}/host)
ambience_run_under_thread_sanitizer(tasks)
