file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(marionette-cli ${sources})
mari_keep_own_system(marionette-cli)
if(WIN32)
  include(windows/program.cmake)
endif()
if(NOT MARIONETTE_OPENGL OR EMSCRIPTEN) # Node has no WebGL
  target_compile_definitions(marionette-cli PRIVATE MARI_NO_OPENGL)
  set_source_files_properties(render_command.c PROPERTIES HEADER_FILE_ONLY ON)
endif()
target_link_libraries(marionette-cli PRIVATE marionette mari_headers PkgConfig::mari_jansson)
target_include_directories(marionette-cli PRIVATE .)
set_target_properties(marionette-cli PROPERTIES
  OUTPUT_NAME marionette RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
