# cmake -DOUTPUT=<file.c> -DTABLE=<name> -DFILES=<text files> -P embed.cmake
# Writes a table of the kind that src/base/embedded.h describes.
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
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"\n${texts}"
  "const mari_embedded_file ${TABLE}[] = {\n${rows}    {NULL, NULL}};\n")
