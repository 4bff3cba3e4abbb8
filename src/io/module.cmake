mari_embed(${target} mari_web_files players/web/*.js players/web/*.ts players/web/*.html
  shaders/decode_*.glsl shaders/mtoon.glsl shaders/pbr.glsl)
