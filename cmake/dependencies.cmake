# The packages that the full library needs, each with its least version. scripts/packages/ lists
# their Debian names. The installed CMake package reads this too, with ${mari_find_mode} QUIET.
find_package(Threads ${mari_find_mode})
# Its package answers only to its exact version, so the least one is checked here.
find_package(meshoptimizer ${mari_find_mode})
if(meshoptimizer_FOUND AND meshoptimizer_VERSION VERSION_LESS 0.18)
  set(meshoptimizer_FOUND FALSE)
  if(mari_find_mode STREQUAL "REQUIRED")
    message(FATAL_ERROR "Marionette needs meshoptimizer 0.18 or later, not ${meshoptimizer_VERSION}")
  endif()
endif()
find_package(PkgConfig ${mari_find_mode})
if(PKG_CONFIG_FOUND)
  pkg_check_modules(mari_jansson ${mari_find_mode} IMPORTED_TARGET jansson>=2.13)
  pkg_check_modules(mari_deflate ${mari_find_mode} IMPORTED_TARGET libdeflate>=1.10)
  pkg_check_modules(mari_lz4 ${mari_find_mode} IMPORTED_TARGET liblz4>=1.9)
  pkg_check_modules(mari_unicode ${mari_find_mode} IMPORTED_TARGET libutf8proc>=2.6)
  pkg_check_modules(mari_draco ${mari_find_mode} IMPORTED_TARGET draco>=1.5)
  pkg_check_modules(mari_sound ${mari_find_mode} IMPORTED_TARGET sndfile>=1.1)
  pkg_check_modules(mari_images ${mari_find_mode} IMPORTED_TARGET
    spng>=0.7 libturbojpeg>=2.1 libwebp>=1.2 libwebpmux>=1.2)
endif()
set(mari_dependencies Threads meshoptimizer mari_jansson mari_deflate mari_lz4 mari_unicode mari_sound
  mari_draco mari_images)
