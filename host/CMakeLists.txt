add_library(ambience_objects OBJECT
  archive/reader.c
  archive/writer.c
  base/error.c
  base/memory.c
  base/os.c
  base/sized.c
  base/version.c
  device/device.c
  field/channels.c
  field/deposits.c
  field/field.c
  field/sampling/batch.c
  field/sampling/composite.c
  field/sampling/device_path.c
  field/sampling/explain.c
  field/sampling/host_portable.c
  field/sampling/job.c
  field/sampling/launch.c
  field/sampling/probe.c
  field/sampling/sample.c
  field/sampling/stage.c
  field/sampling/texture.c
  field/settings.c
  field/storage.c
  field/sweep.c
  field/values.c
  lights/junction.c
  lights/light.c
  listener/calibrate.c
  listener/decimal.c
  listener/listener.c
  listener/scanner.c
  listener/settings.c
  listener/text_reader.c
  listener/text_writer.c
  listener/tuning.c
  radio/buffers.c
  radio/intake.c
  radio/radio.c
  radio/recent.c
  radio/update.c
  radio/writers.c
  requests/pool.c
  requests/record.c
  requests/requests.c
  requests/storage.c
  signals/signals.c)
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
