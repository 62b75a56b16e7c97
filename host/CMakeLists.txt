# kernels.cmake adds the files that depend on OpenCL or on an instruction set.
set(systems archive base device field lights listener radio requests sampling signals)
list(TRANSFORM systems APPEND /*.c)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${systems})
list(FILTER sources EXCLUDE REGEX "opencl|host_avx")
add_library(ambience_objects OBJECT ${sources})
set_target_properties(ambience_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(ambience_objects PRIVATE include . ${PROJECT_SOURCE_DIR})
target_compile_definitions(ambience_objects PRIVATE _POSIX_C_SOURCE=200809L AMB_BUILDING_SHARED)

add_library(ambience_shared SHARED $<TARGET_OBJECTS:ambience_objects>)
add_library(ambience_static STATIC $<TARGET_OBJECTS:ambience_objects>)
add_library(ambience::ambience ALIAS ambience_shared)
add_library(ambience::static ALIAS ambience_static)
set_target_properties(ambience_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(MINGW)
  # A game should not have to ship MinGW's own DLLs.
  target_link_options(ambience_shared PRIVATE -static)
endif()

foreach(library ambience_shared ambience_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME ambience)
  target_include_directories(${library} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE Threads::Threads $<$<PLATFORM_ID:Linux>:m>)
endforeach()

include(kernels.cmake)
