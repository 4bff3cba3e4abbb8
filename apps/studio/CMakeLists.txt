# Earlier releases stored their own finding as if the user had chosen it, under this description.
# In the folder that scripts/demo configures, that is OFF only because GTK came later.
get_property(description CACHE MARIONETTE_STUDIO PROPERTY HELPSTRING)
if(description STREQUAL "Build marionette-studio, which needs GTK 4.6" AND NOT MARIONETTE_STUDIO
    AND PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build")
  message(NOTICE "MARIONETTE_STUDIO is now AUTO; give -DMARIONETTE_STUDIO=OFF to keep it out.")
  unset(MARIONETTE_STUDIO CACHE)
endif()
set(MARIONETTE_STUDIO AUTO CACHE STRING "Build marionette-studio: ON, OFF, or AUTO if GTK is found")
set_property(CACHE MARIONETTE_STUDIO PROPERTY STRINGS AUTO ON OFF)

if(NOT MARIONETTE_STUDIO)
  return()
elseif(NOT MARIONETTE_STUDIO STREQUAL "AUTO")
  if(NOT MARIONETTE_OPENGL)
    message(FATAL_ERROR "MARIONETTE_STUDIO needs MARIONETTE_OPENGL")
  endif()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(gtk REQUIRED IMPORTED_TARGET gtk4>=4.6)
elseif(MARIONETTE_OPENGL AND PKG_CONFIG_FOUND AND NOT mari_from_sources)
  pkg_check_modules(gtk QUIET IMPORTED_TARGET gtk4>=4.6)
endif()
if(NOT TARGET PkgConfig::gtk)
  message(STATUS "marionette-studio is left out; it needs OpenGL and GTK 4.6 (libgtk-4-dev)")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(marionette-studio ${sources})
mari_embed(marionette-studio studio_styles apps/studio/*.css)
target_link_libraries(marionette-studio PRIVATE marionette mari_headers PkgConfig::gtk)
# Later versions keep this interface, but would warn of the parts that they have replaced.
target_compile_definitions(marionette-studio PRIVATE GDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_6)
set_target_properties(marionette-studio PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
