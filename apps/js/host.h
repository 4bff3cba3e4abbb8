/* Calls from C to the JavaScript that runs the module. src/module.d.ts describes the other side. */
#ifndef MARI_JS_HOST_H
#define MARI_JS_HOST_H

#include <emscripten.h>

/* Defines host_<name>, which passes its numbers and addresses on to Module.host.<name>. */
#define HOST_FUNCTION(type, name, parameters)                                                      \
    EM_JS(type, host_##name, parameters, { return Module["host"].name(... arguments); })

#endif
