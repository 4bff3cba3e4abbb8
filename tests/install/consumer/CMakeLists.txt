# A user's project. It fetches Marionette from REPOSITORY, or else finds the installed package.
cmake_minimum_required(VERSION 3.20)
project(consumer C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(marionette GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(marionette)
else()
  find_package(marionette 0.1 REQUIRED ${COMPONENTS})
endif()

# consume(<program> <source> <library>)
function(consume program source library)
  if(TARGET marionette::${library})
    add_executable(${program} ${source})
    target_link_libraries(${program} PRIVATE marionette::${library})
  endif()
endfunction()

consume(runtime-static runtime.c marionette-runtime)
consume(runtime-shared runtime.c marionette-runtime-shared)
consume(full-static full.c marionette)
consume(full-shared full.c marionette-shared)
