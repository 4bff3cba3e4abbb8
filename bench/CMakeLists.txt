add_executable(crowd_bench crowd_bench.c)
target_link_libraries(crowd_bench PRIVATE marionette mari_headers)
add_executable(edit_bench edit_bench.c)
target_link_libraries(edit_bench PRIVATE marionette mari_headers PkgConfig::mari_jansson)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux") # for its unit of peak memory
  add_executable(rig_bench rig_bench.c)
  target_link_libraries(rig_bench PRIVATE marionette mari_headers)
endif()
