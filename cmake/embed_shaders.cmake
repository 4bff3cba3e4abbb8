# cmake -DOUTPUT=<file.c> -DFILES=<shaders> -P embed_shaders.cmake
# Writes the table that src/render/program.h declares.
set(texts "")
set(rows "")
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME)
  string(MAKE_C_IDENTIFIER ${name} symbol)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND texts "static const unsigned char ${symbol}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${name}\", (const char *)${symbol}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"render/program.h\"\n${texts}"
  "const mari_shader_file mari_shader_files[] = {\n${rows}    {NULL, NULL}};\n")
