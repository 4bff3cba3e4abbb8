# The browser studio's one WebAssembly module, for the page and its workers alike. It has no file
# system, and reaches the outside only through Module.host (engine/host.h) and WebGL.
file(GLOB sources CONFIGURE_DEPENDS engine/*.c)
add_executable(marionette-engine ${sources})
target_link_libraries(marionette-engine PRIVATE marionette mari_headers PkgConfig::mari_jansson)
target_link_options(marionette-engine PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6
  -sENVIRONMENT=web,worker -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sFULL_ES3
  -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=HEAPU8
  -sINCOMING_MODULE_JS_API=instantiateWasm,locateFile,canvas)
set_target_properties(marionette-engine PROPERTIES OUTPUT_NAME engine SUFFIX .mjs)
