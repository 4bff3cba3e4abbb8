# One object library for each folder of src/, and the libraries that are made of them.

include(${CMAKE_CURRENT_LIST_DIR}/systems.cmake)

set(mari_lane_counts 4)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND mari_lane_counts 8 16)
  set(mari_lane_flags_8 -mavx2 -mfma)
  set(mari_lane_flags_16 -mavx2 -mfma -mavx512f -mavx512bw -mavx512dq -mavx512vl)
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # GCC cannot align a Windows stack beyond 16 bytes, yet spills AVX registers as if it had.
    list(APPEND mari_lane_flags_8 -Wa,-muse-unaligned-vector-move)
    list(APPEND mari_lane_flags_16 -Wa,-muse-unaligned-vector-move)
  endif()
endif()

# For what a parent project builds only if it uses it.
set(mari_on_demand "")
if(NOT top_level AND NOT MARIONETTE_INSTALL)
  set(mari_on_demand EXCLUDE_FROM_ALL)
endif()

add_library(mari_headers INTERFACE)
target_include_directories(mari_headers INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

# mari_embed(<target> <table> <pattern>...): puts the text files that match into the target.
function(mari_embed target table)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  set(output ${PROJECT_BINARY_DIR}/generated/${table}.c)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DTABLE=${table} "-DFILES=${files}" -P ${script}
    DEPENDS ${files} ${script} COMMENT "Embedding ${table}" VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# mari_module(<folder> [RUNTIME] [USES <folder>...] [LINKS <library>...])
# Makes the target mari_<folder>, with "_" for "/". Each *_kernel.c is built once a lane width.
# A module.cmake in the folder may add to the target, whose name it finds in ${target}.
function(mari_module folder)
  cmake_parse_arguments(module RUNTIME "" "USES;LINKS" ${ARGN})
  if(module_RUNTIME)
    set_property(GLOBAL APPEND PROPERTY mari_runtime_folders ${folder})
  endif()
  string(REPLACE "/" "_" target "mari_${folder}")
  list(TRANSFORM module_USES REPLACE "/" "_")
  list(TRANSFORM module_USES PREPEND mari_)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.c)
  if(NOT sources)
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE mari_headers ${module_USES})
    return()
  endif()
  set(kernels ${sources})
  list(FILTER kernels INCLUDE REGEX "_kernel\\.c$")
  list(FILTER sources EXCLUDE REGEX "_kernel\\.c$")

  add_library(${target} OBJECT ${sources})
  mari_keep_own_system(${target})
  target_link_libraries(${target} PUBLIC mari_headers ${module_USES} ${module_LINKS})
  set(objects $<TARGET_OBJECTS:${target}>)
  if(kernels)
    foreach(lanes IN LISTS mari_lane_counts)
      add_library(${target}_${lanes} OBJECT ${kernels})
      target_link_libraries(${target}_${lanes} PRIVATE mari_headers)
      target_compile_definitions(${target}_${lanes} PRIVATE MARI_LANE_COUNT=${lanes})
      target_compile_options(${target}_${lanes} PRIVATE ${mari_lane_flags_${lanes}})
      list(APPEND objects $<TARGET_OBJECTS:${target}_${lanes}>)
    endforeach()
  endif()
  include(${PROJECT_SOURCE_DIR}/src/${folder}/module.cmake OPTIONAL)

  set_property(GLOBAL APPEND PROPERTY mari_objects ${objects})
  set_property(GLOBAL APPEND PROPERTY mari_links ${module_LINKS})
  if(module_RUNTIME)
    set_property(GLOBAL APPEND PROPERTY mari_runtime_objects ${objects})
  endif()
endfunction()

# mari_library(<name> [RUNTIME]): a static library of the modules so far, or the runtime's alone,
# and <name>-shared from the same objects.
function(mari_library name)
  if("RUNTIME" IN_LIST ARGN)
    get_property(objects GLOBAL PROPERTY mari_runtime_objects)
  else()
    get_property(objects GLOBAL PROPERTY mari_objects)
    get_property(links GLOBAL PROPERTY mari_links)
  endif()
  add_library(${name} STATIC ${objects})
  set(libraries ${name})
  get_property(can_share GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
  if(UNIX AND can_share)
    add_library(${name}-shared SHARED ${mari_on_demand} ${objects})
    set_target_properties(${name}-shared PROPERTIES OUTPUT_NAME ${name} SOVERSION ${mari_soversion}
      VERSION ${mari_soversion}.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH})
    # Calls within the library go straight, and not through the linkage table.
    target_link_options(${name}-shared PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic-functions>)
    list(APPEND libraries ${name}-shared)
  elseif(MINGW AND "RUNTIME" IN_LIST ARGN)
    set(exports ${PROJECT_BINARY_DIR}/${name}.def)
    set(script ${PROJECT_SOURCE_DIR}/cmake/exports.cmake)
    add_custom_command(OUTPUT ${exports}
      COMMAND ${CMAKE_COMMAND} -DOUTPUT=${exports} -DDLL=${name}.dll -DNM=${CMAKE_NM}
        -DARCHIVE=$<TARGET_FILE:${name}> -DHEADERS=${PROJECT_SOURCE_DIR}/include/marionette
        -P ${script}
      DEPENDS ${name} ${script} COMMENT "Listing the exports of ${name}.dll" VERBATIM)
    add_library(${name}-shared SHARED ${mari_on_demand} ${objects} ${exports})
    set_target_properties(${name}-shared PROPERTIES OUTPUT_NAME ${name} PREFIX "")
    target_link_options(${name}-shared PRIVATE -static LINKER:--no-insert-timestamp)
    list(APPEND libraries ${name}-shared)
  endif()
  foreach(library IN LISTS libraries)
    add_library(marionette::${library} ALIAS ${library})
    target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PRIVATE ${links} PUBLIC m)
  endforeach()
endfunction()
