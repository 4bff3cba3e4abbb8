file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(marionette-cli ${sources})
target_link_libraries(marionette-cli PRIVATE marionette mari_headers PkgConfig::mari_jansson)
target_include_directories(marionette-cli PRIVATE .)
set_target_properties(marionette-cli PROPERTIES
  OUTPUT_NAME marionette RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
