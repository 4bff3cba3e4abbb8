# find_package(marionette [COMPONENTS runtime|full])
#
#   marionette::marionette-runtime, marionette::marionette-runtime-shared   component "runtime"
#   marionette::marionette, marionette::marionette-shared                   component "full"
#
# Only the static marionette::marionette needs other packages, and is left out without them.
include(${CMAKE_CURRENT_LIST_DIR}/marionette-targets.cmake)
set(marionette_runtime_FOUND TRUE)
set(marionette_full_FOUND FALSE)
set(mari_lack "only the runtime is installed")

if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/marionette-static-targets.cmake AND
    NOT "${marionette_FIND_COMPONENTS}" STREQUAL "runtime")
  set(mari_find_mode QUIET)
  include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
  set(mari_missing "")
  foreach(mari_name IN LISTS mari_dependencies)
    if(NOT ${mari_name}_FOUND)
      string(REPLACE "mari_" "" mari_name ${mari_name})
      string(APPEND mari_missing " ${mari_name}")
    endif()
  endforeach()
  if(mari_missing)
    set(mari_lack "marionette::marionette needs the development files of:${mari_missing}")
    if(NOT marionette_FIND_QUIETLY)
      message(STATUS "${mari_lack}")
    endif()
  else()
    include(${CMAKE_CURRENT_LIST_DIR}/marionette-static-targets.cmake)
    set(marionette_full_FOUND TRUE)
  endif()
endif()

foreach(mari_name IN LISTS marionette_FIND_COMPONENTS)
  if(marionette_FIND_REQUIRED_${mari_name} AND NOT marionette_${mari_name}_FOUND)
    set(marionette_FOUND FALSE)
    if(mari_name STREQUAL "full")
      set(marionette_NOT_FOUND_MESSAGE "${mari_lack}")
    else()
      set(marionette_NOT_FOUND_MESSAGE "no component '${mari_name}'; there are runtime and full")
    endif()
  endif()
endforeach()
