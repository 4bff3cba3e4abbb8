# The packages that the full library needs. scripts/packages/ lists their Debian names.
# The installed CMake package reads this file too, with ${mari_find_mode} QUIET.
find_package(Threads ${mari_find_mode})
find_package(meshoptimizer ${mari_find_mode})
find_package(PkgConfig ${mari_find_mode})
if(PKG_CONFIG_FOUND)
  pkg_check_modules(mari_jansson ${mari_find_mode} IMPORTED_TARGET jansson)
  pkg_check_modules(mari_deflate ${mari_find_mode} IMPORTED_TARGET libdeflate)
  pkg_check_modules(mari_images ${mari_find_mode} IMPORTED_TARGET
    spng libturbojpeg libwebp libwebpmux)
  pkg_check_modules(mari_epoxy ${mari_find_mode} IMPORTED_TARGET epoxy)
endif()
set(mari_dependencies Threads meshoptimizer mari_jansson mari_deflate mari_images mari_epoxy)
