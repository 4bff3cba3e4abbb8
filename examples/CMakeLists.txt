# Each example is one file on the public headers alone, and becomes build/examples/<name>.
add_executable(example_package package.c)
set_target_properties(example_package PROPERTIES OUTPUT_NAME package)
target_link_libraries(example_package PRIVATE marionette::marionette-runtime)

if(NOT MARIONETTE_RUNTIME_ONLY)
  add_library(example_stage STATIC stage.c)
  target_link_libraries(example_stage PUBLIC marionette::marionette)
  foreach(name playback locomotion ragdoll cloth crowd)
    add_executable(example_${name} ${name}.c)
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(example_${name} PRIVATE example_stage)
  endforeach()
endif()
