# Builds the dependencies from the sources that scripts/sources downloads, for systems that do not
# have them as packages. The targets have the names that dependencies.cmake gives them.
#
# The libraries' own build files are not used: between them they need three build systems, and
# spend longer probing a cross-compiler than compiling.
if(CMAKE_SYSTEM_NAME MATCHES "^(Emscripten|Windows|Darwin)$")
  set(from_sources_by_default ON)
else()
  set(from_sources_by_default OFF)
endif()
option(MARIONETTE_FROM_SOURCES "Build the dependencies from MARIONETTE_SOURCES, and link them in"
  ${from_sources_by_default})
set(mari_from_sources ${MARIONETTE_FROM_SOURCES})
if(NOT mari_from_sources)
  return()
endif()

if(DEFINED ENV{MARIONETTE_SOURCES})
  file(TO_CMAKE_PATH "$ENV{MARIONETTE_SOURCES}" default_sources)
else()
  set(default_sources ${PROJECT_SOURCE_DIR}/build-sources)
endif()
set(MARIONETTE_SOURCES ${default_sources} CACHE PATH "The folder that scripts/sources fills")
enable_language(CXX)
find_package(PkgConfig QUIET)
if(EMSCRIPTEN)
  add_library(Threads::Threads INTERFACE IMPORTED GLOBAL) # its C library refuses to start any
else()
  find_package(Threads REQUIRED)
endif()

# mari_notice(<name> <file>...): adds a licence to NOTICES.txt in the build folder, which goes with
# every download that holds this build.
set(mari_notices ${PROJECT_BINARY_DIR}/NOTICES.txt)
file(WRITE ${mari_notices} "Marionette is built with the software below, under these terms.\n")
function(mari_notice name)
  string(REPEAT "=" 79 rule)
  file(APPEND ${mari_notices} "\n${rule}\n${name}\n${rule}\n")
  foreach(path IN LISTS ARGN)
    file(READ ${path} text)
    file(APPEND ${mari_notices} "\n${text}")
  endforeach()
endfunction()

# mari_dependency(<package> FILES <pattern>... [EXCLUDE <regex>] INCLUDE <folder>
#                 [DEFINE <macro>...] LICENCE <file>...)
# Makes the static library mari_source_<package>. Paths start in the package's folder. Its generated
# headers are looked for in ${configured}.
set(configured ${PROJECT_BINARY_DIR}/generated/dependencies)
file(MAKE_DIRECTORY ${configured})
function(mari_dependency package)
  cmake_parse_arguments(given "" "EXCLUDE;INCLUDE" "FILES;DEFINE;LICENCE" ${ARGN})
  set(folder ${MARIONETTE_SOURCES}/${package})
  if(NOT IS_DIRECTORY ${folder})
    message(FATAL_ERROR "There is no source of ${package} in ${MARIONETTE_SOURCES}. Run "
      "scripts/sources on Debian, and give the folder that it fills as -DMARIONETTE_SOURCES=FOLDER.")
  endif()
  list(TRANSFORM given_FILES PREPEND ${folder}/)
  list(TRANSFORM given_LICENCE PREPEND ${folder}/)
  file(GLOB files ${given_FILES})
  if(given_EXCLUDE)
    list(FILTER files EXCLUDE REGEX "/(${given_EXCLUDE})\\.cc?$")
  endif()
  set(target mari_source_${package})
  add_library(${target} STATIC ${files})
  target_include_directories(${target} SYSTEM PUBLIC ${folder}/${given_INCLUDE} ${configured}
    PRIVATE ${folder})
  target_compile_definitions(${target} PRIVATE NDEBUG ${given_DEFINE})
  target_compile_options(${target} PRIVATE -w $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti>)
  set_target_properties(${target} PROPERTIES C_EXTENSIONS ON CXX_VISIBILITY_PRESET hidden)
  mari_notice(${package} ${given_LICENCE})
endfunction()

# Without a source of randomness, Jansson seeds its hash tables from the clock. No output depends
# on the seed, since objects keep the order in which their keys came.
mari_dependency(jansson FILES src/*.c INCLUDE src LICENCE LICENSE
  DEFINE HAVE_STDINT_H HAVE_UNISTD_H HAVE_ATOMIC_BUILTINS HAVE_SYS_TIME_H HAVE_GETTIMEOFDAY)
mari_dependency(libdeflate FILES lib/*.c lib/*/*.c INCLUDE . LICENCE COPYING)
mari_dependency(lz4 FILES lib/lz4.c INCLUDE lib LICENCE lib/LICENSE)
# zlib takes macOS for the classic Mac OS, and would define fdopen away.
mari_dependency(zlib FILES *.c EXCLUDE "gz[a-z]+" INCLUDE . LICENCE LICENSE
  DEFINE $<$<PLATFORM_ID:Darwin>:fdopen=fdopen>)
mari_dependency(libspng FILES spng/spng.c INCLUDE spng LICENCE LICENSE DEFINE SPNG_DISABLE_OPT)
target_compile_definitions(mari_source_libspng PUBLIC SPNG_STATIC)
target_link_libraries(mari_source_libspng PRIVATE mari_source_zlib)
# What is excluded is a program of its own, or a part that another file includes.
mari_dependency(libjpeg-turbo INCLUDE . LICENCE LICENSE.md README.ijg
  FILES j*.c turbojpeg.c transupp.c rdbmp.c rdppm.c wrbmp.c wrppm.c
  EXCLUDE "jcstest|jpegtran|j[cd]colext|jdcol565|jdmrg565|jdmrgext|jstdhuff"
  DEFINE BMP_SUPPORTED PPM_SUPPORTED)
mari_dependency(libwebp FILES src/*/*.c sharpyuv/*.c INCLUDE src LICENCE COPYING PATENTS)
mari_dependency(utf8proc FILES utf8proc.c INCLUDE . LICENCE LICENSE.md)
target_compile_definitions(mari_source_utf8proc PUBLIC UTF8PROC_STATIC)
mari_dependency(libsndfile INCLUDE include LICENCE COPYING src/GSM610/COPYRIGHT
  FILES src/*.c src/G72x/g*.c src/GSM610/*.c EXCLUDE "test_[a-z0-9_]+|g72x_test|new")
target_include_directories(mari_source_libsndfile BEFORE PRIVATE ${configured}/libsndfile
  ${MARIONETTE_SOURCES}/libsndfile/src)
# Only WAV is read, so the other containers open as FLAC does in a build without it: they refuse.
set(others aiff au avr caf htk ircam mat4 mat5 mpc2k nist paf pvf raw rx2 sd2 sds svx txw voc w64 wve
  xi dwd)
list(TRANSFORM others APPEND _open=flac_open)
set_source_files_properties(${MARIONETTE_SOURCES}/libsndfile/src/sndfile.c PROPERTIES
  COMPILE_DEFINITIONS "${others}")
mari_dependency(meshoptimizer FILES src/*.cpp INCLUDE src LICENCE LICENSE.md)
mari_dependency(android-platform-frameworks-native FILES opengl/libs/ETC1/etc1.cpp
  INCLUDE opengl/include LICENCE NOTICE)
# Only the decoder, and only for what glTF allows. Compiled as one file, it reads its headers once.
set(parts attributes/*.cc compression/decode.cc compression/attributes/attributes_decoder.cc
  compression/attributes/sequential_*_decoder.cc compression/attributes/*_decoders_controller.cc
  compression/bit_coders/rans_bit_decoder.cc compression/entropy/symbol_decoding.cc
  compression/mesh/*_decoder.cc compression/mesh/*_decoder_impl.cc
  compression/point_cloud/point_cloud_decoder.cc core/bit_utils.cc core/bounding_box.cc
  core/data_buffer.cc core/decoder_buffer.cc core/divide.cc core/draco_types.cc core/hash_utils.cc
  core/options.cc core/quantization_utils.cc mesh/corner_table.cc mesh/mesh.cc
  mesh/mesh_attribute_corner_table.cc metadata/*metadata.cc metadata/metadata_decoder.cc
  point_cloud/point_cloud.cc)
list(TRANSFORM parts PREPEND src/draco/)
mari_dependency(draco FILES ${parts} EXCLUDE "[a-z_]+_test" INCLUDE src LICENCE LICENSE)
target_compile_options(mari_source_draco PRIVATE -Os)
set_target_properties(mari_source_draco PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
file(CONFIGURE OUTPUT ${configured}/draco/draco_features.h CONTENT [[
#define DRACO_MESH_COMPRESSION_SUPPORTED
#define DRACO_NORMAL_ENCODING_SUPPORTED
#define DRACO_STANDARD_EDGEBREAKER_SUPPORTED
]])

function(mari_configure_dependencies)
  set(json_inline inline)
  foreach(feature long_long localeconv atomic_builtins sync_builtins)
    set(json_have_${feature} 1)
  endforeach()
  configure_file(${MARIONETTE_SOURCES}/jansson/src/jansson_config.h.in
    ${configured}/jansson_config.h)
  file(CONFIGURE OUTPUT ${configured}/jansson_private_config.h CONTENT "")

  foreach(feature COMPILER_IS_GCC CPU_IS_LITTLE_ENDIAN HAVE_STDINT_H HAVE_INTTYPES_H HAVE_STDBOOL_H
      HAVE_UNISTD_H HAVE_SYS_TYPES_H HAVE_SYS_TIME_H HAVE_GETTIMEOFDAY HAVE_SSIZE_T HAVE_LRINT
      HAVE_LRINTF HAVE_FTRUNCATE HAVE_DECL_S_IRGRP)
    set(${feature} 1)
  endforeach()
  set(OS_IS_WIN32 ${WIN32})
  set(USE_WINDOWS_API ${WIN32})
  configure_file(${MARIONETTE_SOURCES}/libsndfile/src/config.h.cmake ${configured}/libsndfile/config.h)

  set(JPEG_LIB_VERSION 62)
  set(VERSION 2.1.5)
  set(LIBJPEG_TURBO_VERSION_NUMBER 2001005)
  set(COPYRIGHT_YEAR 1991-2023)
  set(BITS_IN_JSAMPLE 8)
  set(INLINE "__inline__ __attribute__((always_inline))")
  set(THREAD_LOCAL __thread)
  set(SIZE_T ${CMAKE_SIZEOF_VOID_P})
  foreach(feature C_ARITH_CODING D_ARITH_CODING MEM_SRCDST)
    set(${feature}_SUPPORTED 1)
  endforeach()
  foreach(header jconfig.h jconfigint.h jversion.h)
    configure_file(${MARIONETTE_SOURCES}/libjpeg-turbo/${header}.in ${configured}/${header})
  endforeach()
endfunction()
mari_configure_dependencies()

add_library(mari_source_images INTERFACE)
target_link_libraries(mari_source_images INTERFACE
  mari_source_libspng mari_source_libjpeg-turbo mari_source_libwebp)
add_library(PkgConfig::mari_images ALIAS mari_source_images)
add_library(PkgConfig::mari_draco ALIAS mari_source_draco)
add_library(PkgConfig::mari_jansson ALIAS mari_source_jansson)
add_library(PkgConfig::mari_deflate ALIAS mari_source_libdeflate)
add_library(PkgConfig::mari_lz4 ALIAS mari_source_lz4)
add_library(PkgConfig::mari_unicode ALIAS mari_source_utf8proc)
add_library(PkgConfig::mari_sound ALIAS mari_source_libsndfile)
add_library(meshoptimizer::meshoptimizer ALIAS mari_source_meshoptimizer)

if(EMSCRIPTEN)
  mari_notice(Emscripten ${EMSCRIPTEN_ROOT_PATH}/LICENSE)
  mari_notice(musl ${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl/COPYRIGHT)
endif()
