mari_embed(${target} mari_shader_files shaders/*.glsl)
if(WIN32)
  set_property(GLOBAL APPEND PROPERTY mari_links opengl32 gdi32)
endif()
