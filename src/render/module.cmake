mari_embed(${target} mari_shader_files shaders/*.glsl)
