# What `cmake --install` puts where. Nothing installed names the prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/marionette)
set(generated ${PROJECT_BINARY_DIR}/generated)

function(mari_install_pc name libs)
  file(RELATIVE_PATH to_headers
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/marionette.pc.in ${generated}/${name}.pc @ONLY)
  install(FILES ${generated}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# mari_install_library(<name> <export set of the static one> <description> [<linker flag>...])
function(mari_install_library name static_export description)
  list(JOIN ARGN " " needs)
  install(TARGETS ${name} EXPORT ${static_export} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  set(static_libs "\${libdir}/lib${name}.a ${needs}")
  mari_install_pc(${name}-static "${static_libs}")
  if(TARGET ${name}-shared)
    install(TARGETS ${name}-shared EXPORT marionette-targets
      INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    mari_install_pc(${name} "-L\${libdir} -l${name}")
  else()
    mari_install_pc(${name} "${static_libs}")
  endif()
endfunction()

# mari_install_printed(<option> <file name> <folder>): installs what `marionette <option>` prints.
function(mari_install_printed option name folder)
  add_custom_command(OUTPUT ${generated}/${name}
    COMMAND marionette-cli ${option} > ${generated}/${name}
    DEPENDS marionette-cli COMMENT "Writing marionette ${option}" VERBATIM)
  add_custom_target(mari${option} ALL DEPENDS ${generated}/${name})
  install(FILES ${generated}/${name} DESTINATION ${folder})
endfunction()

install(DIRECTORY include/marionette TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)
mari_install_library(marionette-runtime marionette-targets "Skeletal animation runtime")
install(EXPORT marionette-targets NAMESPACE marionette:: DESTINATION ${package_folder})
write_basic_package_version_file(${generated}/marionette-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES cmake/marionette-config.cmake ${generated}/marionette-config-version.cmake
  DESTINATION ${package_folder})
if(MARIONETTE_RUNTIME_ONLY)
  return()
endif()

if(mari_from_sources)
  # The full library is left out: its users would need the dependencies, which only this build has.
  install(FILES ${mari_notices} TYPE DOC)
else()
  get_target_property(meshoptimizer_file meshoptimizer::meshoptimizer LOCATION)
  cmake_path(GET meshoptimizer_file PARENT_PATH meshoptimizer_folder)
  list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flags)
  list(TRANSFORM mari_cxx_library PREPEND -l OUTPUT_VARIABLE cxx_flags)
  set(flags -L${meshoptimizer_folder} -lmeshoptimizer ${mari_jansson_LDFLAGS}
    ${mari_deflate_LDFLAGS} ${mari_lz4_LDFLAGS} ${mari_unicode_LDFLAGS} ${mari_sound_LDFLAGS}
    ${mari_images_LDFLAGS} ${mari_draco_LDFLAGS} ${cxx_flags} ${dl_flags} -pthread)
  list(REMOVE_DUPLICATES flags)
  mari_install_library(marionette marionette-static-targets "${PROJECT_DESCRIPTION}" ${flags})
  install(EXPORT marionette-static-targets NAMESPACE marionette:: DESTINATION ${package_folder})
  install(FILES cmake/dependencies.cmake DESTINATION ${package_folder})
endif()

install(TARGETS marionette-cli)
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  mari_install_printed(--manual marionette.1 ${CMAKE_INSTALL_MANDIR}/man1)
  mari_install_printed(--bash-completion marionette
    ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
if(TARGET marionette-studio)
  install(TARGETS marionette-studio)
  install(FILES apps/studio/marionette-studio.desktop
    DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES apps/studio/marionette-studio.svg
    DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()

install(DIRECTORY players shaders DESTINATION ${CMAKE_INSTALL_DATADIR}/marionette)
include(cmake/manual.cmake)
if(top_level AND NOT mari_from_sources)
  include(cmake/deb.cmake)
endif()
