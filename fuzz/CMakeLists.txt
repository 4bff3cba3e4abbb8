# Each <name>_fuzzer.c is a libFuzzer target, which scripts/fuzz runs. With MARIONETTE_FUZZ it
# becomes fuzz/<name>_fuzzer; any other build only compiles it, so that it stays in step.
if(MARIONETTE_FUZZ)
  if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang" OR NOT MARIONETTE_SANITIZE)
    message(FATAL_ERROR "MARIONETTE_FUZZ needs Clang and MARIONETTE_SANITIZE")
  endif()
  # Only the modules that bytes pass through: coverage would slow the solvers' tests for nothing.
  foreach(module base anim character support asset formats_gltf formats_fbx formats_bvh
      formats_collada formats_usd formats_bake formats_json formats_mmd formats_obj)
    target_compile_options(mari_${module} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  file(GLOB readers ../src/job/batch_* ../src/job/recipe* ../src/job/option*
    ../src/retarget/passes/face.c)
  set_source_files_properties(${readers} DIRECTORY .. PROPERTIES
    COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()

file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.c)
if(NOT MARIONETTE_COLLADA OR NOT mari_assimp_FOUND)
  list(FILTER sources EXCLUDE REGEX "collada_fuzzer")
endif()
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  if(MARIONETTE_FUZZ)
    add_executable(${name} ${source})
    target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE marionette mari_headers)
  target_include_directories(${name} SYSTEM PRIVATE ${mari_assimp_INCLUDE_DIRS})
endforeach()
