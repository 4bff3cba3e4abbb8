# The JavaScript package's one WebAssembly module is the command, with a few more entry points for
# the API. It reaches the outside only through Module.host, so it runs in Node and browsers alike.
target_sources(marionette-cli PRIVATE api.c host_files.c)
target_link_options(marionette-cli PRIVATE -sMODULARIZE -sENVIRONMENT=web -sFILESYSTEM=0
  -sINVOKE_RUN=0 -sDYNAMIC_EXECUTION=0 -sEXPORTED_FUNCTIONS=_main,_malloc,_free
  -sEXPORTED_RUNTIME_METHODS=callMain,HEAPU8 -sINCOMING_MODULE_JS_API=instantiateWasm,printErr)
set_target_properties(marionette-cli PROPERTIES
  SUFFIX .cjs RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The runtime alone, with the lips of speech, for the package's /three entry. It needs no glue.
add_executable(marionette-live live/cast.c live/machine.c live/open.c
  ${PROJECT_SOURCE_DIR}/src/asset/material.c ${PROJECT_SOURCE_DIR}/src/speech/lips.c
  ${PROJECT_SOURCE_DIR}/src/speech/voice.c)
target_link_libraries(marionette-live PRIVATE marionette-runtime mari_headers)
target_link_options(marionette-live PRIVATE --no-entry -sSTANDALONE_WASM -sFILESYSTEM=0
  -sSTACK_SIZE=256KB -sINITIAL_HEAP=4MB -sMAXIMUM_MEMORY=2GB -sEXPORTED_FUNCTIONS=_malloc,_free)
set_target_properties(marionette-live PROPERTIES
  OUTPUT_NAME live SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
