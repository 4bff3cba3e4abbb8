# Each <name>_fuzzer.c is a libFuzzer target, which scripts/fuzz runs. With MARIONETTE_FUZZ it
# becomes fuzz/<name>_fuzzer; any other build only compiles it, so that it stays in step.
if(MARIONETTE_FUZZ)
  if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang" OR NOT MARIONETTE_SANITIZE)
    message(FATAL_ERROR "MARIONETTE_FUZZ needs Clang and MARIONETTE_SANITIZE")
  endif()
  # Only the modules that bytes pass through: coverage would slow the solvers' tests for nothing.
  foreach(module base anim character support asset formats_gltf formats_fbx formats_bvh formats_bake)
    target_compile_options(mari_${module} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()

file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.c)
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
endforeach()
