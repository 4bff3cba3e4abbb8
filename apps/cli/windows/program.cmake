# What marionette.exe has beyond the other systems' command.
set(MARIONETTE_ICON "" CACHE FILEPATH "An .ico file for marionette.exe")
set(manifest ${CMAKE_CURRENT_LIST_DIR}/marionette.manifest)
set(resources ${PROJECT_BINARY_DIR}/generated/marionette.rc)
configure_file(${CMAKE_CURRENT_LIST_DIR}/marionette.rc.in ${resources} @ONLY)
set_source_files_properties(${resources} PROPERTIES OBJECT_DEPENDS "${manifest};${MARIONETTE_ICON}")
target_sources(marionette-cli PRIVATE ${resources})

# Only system DLLs are left to load. The stack is as deep as on Linux, in every thread, so that the
# readers' limits on nesting hold here too.
target_link_options(marionette-cli PRIVATE
  -municode -static LINKER:--stack,8388608 LINKER:--no-insert-timestamp)

# The C library's start-up code and its threads are linked in too.
set(mingw_terms /usr/share/doc/mingw-w64-common/copyright)
if(mari_from_sources AND EXISTS ${mingw_terms})
  mari_notice(MinGW-w64 ${mingw_terms})
endif()
