# Tests are found by name, in a folder for each part of the library:
#   <name>_test.c                    a cmocka program, run as <folder>/<name>
#   <name>_test.sh, <name>_test.mjs  a script, run under the same kind of name
#   <name>_tool.c                    build/tests/<folder>_<name>, a program for scripts to call
# Any other C file in the folder, or in harness/, is linked into those programs.
#
# With MARIONETTE_RUNTIME_ONLY, only the C tests that need no more than the runtime are built.
# Without MARIONETTE_OPENGL, only the C tests that draw nothing are.
if(MARIONETTE_RUNTIME_ONLY)
  include(harness/runtime_only.cmake)
  add_library(cmocka_stand_in INTERFACE)
  target_include_directories(cmocka_stand_in INTERFACE harness/stand_in)
  set(tested marionette-runtime cmocka_stand_in)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
  set(tested marionette PkgConfig::cmocka)
endif()

# find_sources(<variable> <pattern>...): the C files that match, and that this build can link.
function(find_sources variable)
  file(GLOB found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  if(MARIONETTE_RUNTIME_ONLY)
    list(FILTER found EXCLUDE REGEX "_tool\\.c$")
    keep_runtime_sources(found)
  elseif(NOT MARIONETTE_OPENGL)
    list(FILTER found EXCLUDE REGEX "_tool\\.c$|^(render|studio)/")
    foreach(source IN LISTS found)
      file(STRINGS ${source} drawn REGEX "^#include .(marionette/)?(film|render|picture|studio)[./]")
      if(drawn)
        list(REMOVE_ITEM found ${source})
      endif()
    endforeach()
  endif()
  set(${variable} "${found}" PARENT_SCOPE)
endfunction()

set(environment MARIONETTE=${PROJECT_BINARY_DIR}/marionette MARIONETTE_BUILD=${PROJECT_BINARY_DIR}
  MARIONETTE_SOURCE=${PROJECT_SOURCE_DIR}
  MARIONETTE_LOG_SECONDS=1e9) # so that what a command prints does not depend on its speed
# Clang 14's leak checker guesses the size of Mesa's thread-local blocks from their addresses, and
# crashes when it guesses wrongly. Leaks are still found without the guess.
list(APPEND environment ASAN_OPTIONS=intercept_tls_get_addr=0)

function(register name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${environment}" LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

find_sources(sources harness/*.c)
add_library(test_harness STATIC ${sources})
target_include_directories(test_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_harness PUBLIC _GNU_SOURCE TEST_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_harness PUBLIC ${tested} mari_headers)

find_sources(programs */*_test.c */*_tool.c)
foreach(program IN LISTS programs)
  string(REGEX MATCH "^(.*)/(.*)_(test|tool)\\.c$" _ ${program})
  set(folder ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_2})
  if(CMAKE_MATCH_3 STREQUAL "test")
    set(target test_${folder}_${name})
    register(${folder}/${name} c ${target})
  else()
    set(target ${folder}_${name})
  endif()
  find_sources(helpers ${folder}/*.c)
  list(FILTER helpers EXCLUDE REGEX "_(test|tool)\\.c$")
  if(helpers AND NOT TARGET helpers_${folder})
    add_library(helpers_${folder} STATIC ${helpers})
    target_link_libraries(helpers_${folder} PUBLIC test_harness)
  endif()
  add_executable(${target} ${program})
  target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:helpers_${folder}> test_harness)
endforeach()

target_link_options(test_character_allocation PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

if(MARIONETTE_RUNTIME_ONLY)
  return()
endif()
target_link_options(test_bake_threads PRIVATE LINKER:--wrap=pthread_create)
target_link_libraries(helpers_retarget PUBLIC helpers_fbx)
if(NOT MARIONETTE_OPENGL)
  return()
endif()
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.sh */*_test.mjs)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "_test\\.[a-z]+$" "" name ${script})
  register(${name} script bash ${CMAKE_CURRENT_SOURCE_DIR}/harness/run-script
    ${CMAKE_CURRENT_SOURCE_DIR}/${script})
endforeach()
target_link_libraries(fbx_export PRIVATE helpers_export)
