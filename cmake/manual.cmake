# The manual, with every file that its links lead to. Each download holds this same tree.
# cmake/install.cmake includes this file. To copy the manual into a folder, run it by itself:
#   cmake -DFOLDER=<folder> -P cmake/manual.cmake
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
file(GLOB pages ${root}/*.md ${root}/LICENSE)
set(folders ${root}/docs ${root}/examples)
set(left_out PATTERN CMakeLists.txt EXCLUDE PATTERN node_modules EXCLUDE)

if(CMAKE_SCRIPT_MODE_FILE)
  file(COPY ${pages} ${folders} DESTINATION ${FOLDER} ${left_out})
else()
  install(FILES ${pages} TYPE DOC)
  install(DIRECTORY ${folders} TYPE DOC ${left_out})
endif()
