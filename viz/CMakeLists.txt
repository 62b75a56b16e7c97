# What people see and hear. A part whose libraries are missing is left out, with a message.
add_subdirectory(beds)
add_subdirectory(sound)
add_subdirectory(listen)
