# The JavaScript package's one WebAssembly module is the command, with a few more entry points for
# the API. It reaches the outside only through Module.host, so it runs in Node and browsers alike.
target_sources(marionette-cli PRIVATE api.c host_files.c)
target_link_options(marionette-cli PRIVATE -sMODULARIZE -sENVIRONMENT=web -sFILESYSTEM=0
  -sINVOKE_RUN=0 -sDYNAMIC_EXECUTION=0 -sEXPORTED_FUNCTIONS=_main,_malloc,_free
  -sEXPORTED_RUNTIME_METHODS=callMain,HEAPU8 -sINCOMING_MODULE_JS_API=instantiateWasm,printErr)
set_target_properties(marionette-cli PROPERTIES
  SUFFIX .cjs RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
