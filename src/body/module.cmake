# GCC turns a loop with a clamp into vectors only when it may compare lanes that it then discards.
# No result changes, and this is Clang's default.
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/body/volume_map.c PROPERTIES
  COMPILE_OPTIONS -fno-trapping-math)
