add_subdirectory(support)
add_subdirectory(scene)
add_subdirectory(demo)
add_subdirectory(source)
