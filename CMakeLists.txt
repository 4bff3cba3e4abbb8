cmake_minimum_required(VERSION 3.20)
project(marionette VERSION 0.1.0 LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(MARIONETTE_RUNTIME_ONLY "Build only libmarionette-runtime, which needs libc alone" OFF)
option(MARIONETTE_TESTS "Build the tests" ${top_level})
option(MARIONETTE_WERROR "Treat warnings as errors" OFF)
set(MARIONETTE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  set(CMAKE_C_FLAGS_RELEASE "-O2" CACHE STRING "" FORCE) # assertions stay on
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# No fused multiply-add behind our back: written files must not depend on the processor.
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wvla -ffp-contract=off -fno-math-errno)
if(MARIONETTE_WERROR)
  add_compile_options(-Werror)
endif()
if(MARIONETTE_SANITIZE)
  add_compile_options(-fsanitize=${MARIONETTE_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${MARIONETTE_SANITIZE})
endif()

include(cmake/modules.cmake)

# A module may include only those that it USES; scripts/check-layers reads these lines.
mari_module(base RUNTIME)
mari_module(math RUNTIME USES base)
mari_module(anim RUNTIME USES math)
mari_module(sim RUNTIME USES anim)
mari_module(character RUNTIME USES sim)
mari_library(marionette-runtime RUNTIME)

if(NOT MARIONETTE_RUNTIME_ONLY)
  include(cmake/dependencies.cmake)
  mari_module(support USES character LINKS Threads::Threads PkgConfig::jansson PkgConfig::deflate
    PkgConfig::images ${CMAKE_DL_LIBS})
  mari_module(asset USES support)
  mari_module(formats/gltf USES asset LINKS meshoptimizer::meshoptimizer)
  mari_module(formats/fbx USES asset)
  mari_module(formats/bvh USES asset)
  mari_module(formats/collada USES asset)
  mari_module(formats/usd USES asset)
  mari_module(formats/bake USES asset)
  mari_module(retarget USES asset)
  mari_module(bake USES asset LINKS meshoptimizer::meshoptimizer)
  mari_module(render USES asset LINKS PkgConfig::epoxy)
  mari_module(sample USES asset)
  mari_module(pipeline USES formats/gltf formats/fbx formats/bvh formats/collada formats/usd
    formats/bake retarget bake render sample)
  mari_library(marionette)
  add_subdirectory(apps/cli)
endif()

if(MARIONETTE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
