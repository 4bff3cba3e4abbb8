# A toolchain for the whole library as WebAssembly with SIMD, for browsers and Node.
# It uses the Emscripten that scripts/web installs in $MARIONETTE_TOOLS.
if(NOT MARIONETTE_TOOLS)
  if(DEFINED ENV{MARIONETTE_TOOLS})
    set(tools $ENV{MARIONETTE_TOOLS})
  else()
    cmake_path(SET tools NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build-tools)
  endif()
  set(MARIONETTE_TOOLS ${tools} CACHE PATH "The folder where scripts/web installs Emscripten")
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MARIONETTE_TOOLS)
file(GLOB platform
  ${MARIONETTE_TOOLS}/emscripten/lib/emscripten-*/cmake/Modules/Platform/Emscripten.cmake)
if(NOT platform)
  message(FATAL_ERROR "There is no Emscripten in ${MARIONETTE_TOOLS}; scripts/web installs it.")
endif()
include(${platform})

set(CMAKE_C_FLAGS_INIT "-msimd128 -mbulk-memory -mnontrapping-fptoint")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
# The stack is as deep as on Linux, so that the readers' limits on nesting hold here too.
# The check of versions would remark on Binaryen 121, which serves.
set(CMAKE_EXE_LINKER_FLAGS_INIT
  "-sSTACK_SIZE=8MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -Wno-version-check")
