# The packages that the full library needs. scripts/packages/ lists their Debian names.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(meshoptimizer REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(images REQUIRED IMPORTED_TARGET spng libturbojpeg libwebp libwebpmux)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
