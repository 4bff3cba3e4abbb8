# assimp is loaded when a COLLADA file is opened, so only its headers and its name are needed here.
# Linking it would add 3 ms to every start of the program.
option(MARIONETTE_COLLADA "Read COLLADA through assimp, where it is installed" ON)
if(MARIONETTE_COLLADA AND PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(mari_assimp QUIET assimp>=5)
endif()
if(MARIONETTE_COLLADA AND mari_assimp_FOUND)
  target_include_directories(${target} SYSTEM PRIVATE ${mari_assimp_INCLUDE_DIRS})
  # The structs of one series differ from those of the next, so the name is that of these headers.
  string(REGEX MATCH "^[0-9]+" series ${mari_assimp_VERSION})
  if(APPLE)
    set(file libassimp.${series}.dylib)
  else()
    set(file libassimp${CMAKE_SHARED_LIBRARY_SUFFIX}.${series})
  endif()
  target_compile_definitions(${target} PRIVATE MARI_ASSIMP_FILE="${file}")
else()
  message(STATUS "Building without COLLADA, which needs assimp (libassimp-dev)")
  set_source_files_properties(src/formats/collada/import.c src/formats/collada/convert.c
    PROPERTIES HEADER_FILE_ONLY ON)
endif()
