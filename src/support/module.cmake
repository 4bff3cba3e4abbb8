if(WIN32)
  target_compile_definitions(${target} PRIVATE _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN)
elseif(APPLE)
  target_compile_definitions(${target} PRIVATE _DARWIN_C_SOURCE)
  set_property(GLOBAL APPEND PROPERTY mari_links iconv)
else()
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
endif()

# Only its headers are used: Debian's library holds every decoder, and bitmap.c compiles two.
if(mari_from_sources)
  set(stb_folder ${MARIONETTE_SOURCES}/libstb)
  mari_notice(libstb ${stb_folder}/LICENSE)
else()
  find_path(mari_stb_folder stb_image.h PATH_SUFFIXES stb REQUIRED)
  set(stb_folder ${mari_stb_folder})
endif()
target_include_directories(${target} SYSTEM PRIVATE ${stb_folder})

# Debian keeps libETC1 in a folder that the loader does not search, and few other systems have it.
# So it is loaded when block textures are asked for, and nothing else needs it.
if(mari_from_sources)
  set_property(GLOBAL APPEND PROPERTY mari_links mari_source_android-platform-frameworks-native)
elseif(CMAKE_LIBRARY_ARCHITECTURE)
  target_compile_definitions(${target} PRIVATE
    MARI_ETC_FILE="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/android/libETC1.so.0")
else()
  target_compile_definitions(${target} PRIVATE MARI_ETC_FILE="libETC1.so.0")
endif()
