# cmake -DOUTPUT=<file.def> -DDLL=<name> -DNM=<program> -DARCHIVE=<static library>
#       -DHEADERS=<folder> -P exports.cmake
# Lists, for a Windows linker, the functions of the public headers that the library defines. With
# this list the DLL is made of the static library's objects, and its users need no macro.
cmake_minimum_required(VERSION 3.20)
execute_process(COMMAND ${NM} --defined-only --extern-only ${ARCHIVE}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
file(GLOB headers ${HEADERS}/*.h)
set(lines "LIBRARY ${DLL}\nEXPORTS\n")
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "\nMARI_API[^(;]*\\(" declarations "${text}")
  foreach(declaration IN LISTS declarations)
    string(REGEX REPLACE ".*[ *\n](mari_[a-z0-9_]+)\\($" "\\1" name "${declaration}")
    if(symbols MATCHES " T ${name}\r?\n")
      string(APPEND lines "  ${name}\n")
    endif()
  endforeach()
endforeach()
file(WRITE ${OUTPUT} "${lines}")
