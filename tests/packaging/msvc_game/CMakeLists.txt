# A game for clang-cl and lld-link, built as C and as C++. Microsoft's C runtime and SDK are not
# available to the tests, so it links nothing but Ambience.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
unset(ENV{CMAKE_C_COMPILER_LAUNCHER}) # ccache 4.7 loses clang-cl's output
unset(ENV{CMAKE_CXX_COMPILER_LAUNCHER})
project(game C CXX)
set(CMAKE_C_STANDARD_LIBRARIES "")
set(CMAKE_CXX_STANDARD_LIBRARIES "")
add_compile_options(/W4 /WX /GS-)
add_link_options(/nodefaultlib /entry:start /manifest:no)

find_package(ambience 1.0 REQUIRED)

configure_file(game.c game.cpp COPYONLY)
add_executable(game_C game.c)
add_executable(game_CXX ${CMAKE_CURRENT_BINARY_DIR}/game.cpp)
target_link_libraries(game_C PRIVATE ambience::ambience)
target_link_libraries(game_CXX PRIVATE ambience::ambience)
