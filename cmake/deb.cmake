# `cpack` in the build folder makes one Debian package of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Marionette authors")
set(CPACK_PACKAGE_DESCRIPTION "\
Puts Mixamo and other humanoid motion on a VRM avatar, exports the result,
bakes it for GPU crowds, and plays it through an embeddable C runtime.
Holds the programs, the libraries and their headers, and the players.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# These are loaded by name at run time, where dpkg-shlibdeps cannot see them. Mesa's drivers draw
# on a machine with no graphics card.
set(loaded android-libetc1 libegl1 libgl1-mesa-dri)
if(MARIONETTE_COLLADA AND mari_assimp_FOUND)
  string(REGEX MATCH "^[0-9]+" series ${mari_assimp_VERSION})
  list(APPEND loaded libassimp${series})
endif()
list(JOIN loaded ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

# For linking the static libmarionette.
set(development pkg-config libdeflate-dev libdraco-dev libjansson-dev liblz4-dev libmeshoptimizer-dev
  libsndfile1-dev libspng-dev libturbojpeg0-dev libutf8proc-dev libwebp-dev)
list(JOIN development ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
include(CPack)
