# A game that takes the library from an installed tree, or with -DAMBIENCE_URL=... by FetchContent.
cmake_minimum_required(VERSION 3.21)
project(game C)

if(AMBIENCE_URL)
  include(FetchContent)
  FetchContent_Declare(ambience GIT_REPOSITORY ${AMBIENCE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(ambience)
else()
  find_package(ambience 1.0 REQUIRED)
endif()

add_executable(game_shared game.c)
target_link_libraries(game_shared PRIVATE ambience::ambience)
add_executable(game_static game.c)
target_link_libraries(game_static PRIVATE ambience::static)
