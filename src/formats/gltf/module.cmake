# The one C++ file, which wraps libdraco. It is a target of its own, since the C++ compiler may be
# of another family than the C compiler, and then cannot share its sanitizers.
add_library(mari_draco OBJECT ${CMAKE_CURRENT_LIST_DIR}/draco.cpp)
target_link_libraries(mari_draco PRIVATE mari_headers PkgConfig::mari_draco)
target_compile_features(mari_draco PRIVATE cxx_std_11)
target_compile_options(mari_draco PRIVATE -fno-sanitize=all)
set_target_properties(mari_draco PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
list(APPEND objects $<TARGET_OBJECTS:mari_draco>)
