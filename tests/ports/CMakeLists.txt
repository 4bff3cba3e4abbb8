# The tests of what differs between systems, for Windows and macOS, where the whole suite's tools
# are not at hand. The target port-tests builds them as tests/ports/<name>_test.
set(tests ${PROJECT_SOURCE_DIR}/tests)
add_library(port_harness STATIC ${tests}/harness/harness.c ${tests}/harness/files.c
  ${tests}/harness/checked.c)
target_include_directories(port_harness PUBLIC ${tests} ${tests}/harness/stand_in)
target_compile_definitions(port_harness PRIVATE _DARWIN_C_SOURCE
  TEST_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(port_harness PUBLIC marionette mari_headers PkgConfig::mari_jansson)
target_link_options(port_harness PUBLIC $<$<BOOL:${MINGW}>:-static>)

set(programs support/file support/path support/pool support/charset)
if(WIN32)
  list(APPEND programs windows/programs/sharing)
endif()
add_custom_target(port-tests)
foreach(program IN LISTS programs)
  cmake_path(GET program FILENAME name)
  add_executable(${name}_test ${tests}/${program}_test.c)
  target_link_libraries(${name}_test PRIVATE port_harness)
  add_dependencies(port-tests ${name}_test)
endforeach()
