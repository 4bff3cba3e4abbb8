# The compiler would gather the pose kernel's pointers in vector registers, where each then waits
# behind the arithmetic that is queued there.
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/anim/pose/pose_kernel.c PROPERTIES
  COMPILE_OPTIONS "-fno-tree-vectorize;-fno-tree-slp-vectorize")
