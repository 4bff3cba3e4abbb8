# A toolchain that links for macOS on Apple silicon from another system, with zig, which carries the
# headers of Apple's C library. `scripts/check-ports macos` installs zig and uses this.
# On a Mac itself no toolchain file is needed.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
find_program(MARIONETTE_ZIG zig HINTS $ENV{MARIONETTE_TOOLS}/zig/bin REQUIRED)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MARIONETTE_ZIG mari_zig_tools)

# CMake wants one program for each tool.
if(NOT mari_zig_tools)
  set(mari_zig_tools ${CMAKE_BINARY_DIR}/zig)
  set(target "-target aarch64-macos.11.0 -UNDEBUG") # zig would drop assertions when it optimises
  foreach(tool "cc ${target}" "c++ ${target}" ar ranlib)
    string(REGEX MATCH "^[^ ]+" name "${tool}")
    file(CONFIGURE OUTPUT ${mari_zig_tools}/${name}
      CONTENT "#!/bin/sh\nexec '${MARIONETTE_ZIG}' ${tool} \"$@\"\n" @ONLY)
    file(CHMOD ${mari_zig_tools}/${name} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endforeach()
  # zig knows only libSystem. This tells the linker of the iconv that every Mac has.
  file(CONFIGURE OUTPUT ${mari_zig_tools}/libiconv.tbd CONTENT [[
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos ]
install-name: '/usr/lib/libiconv.2.dylib'
current-version: 7
compatibility-version: 7
exports:
  - targets: [ arm64-macos ]
    symbols: [ _iconv, _iconv_close, _iconv_open ]
...
]])
endif()
set(CMAKE_C_COMPILER ${mari_zig_tools}/cc)
set(CMAKE_CXX_COMPILER ${mari_zig_tools}/c++)
set(CMAKE_AR ${mari_zig_tools}/ar)
set(CMAKE_RANLIB ${mari_zig_tools}/ranlib)
set(CMAKE_INSTALL_NAME_TOOL true)
set(CMAKE_EXE_LINKER_FLAGS_INIT -L${mari_zig_tools})
set(CMAKE_SHARED_LINKER_FLAGS_INIT -L${mari_zig_tools})

# Keeps pkg-config from offering the libraries of the system that builds.
set(ENV{PKG_CONFIG_LIBDIR} ${mari_zig_tools})
