# A toolchain for WebAssembly with SIMD: clang and Debian's wasi-libc, with tests run by Node.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
# With its own vectorisers on, clang 14 gets tests/anim/curve_test.c wrong for this target. The
# kernels are written in vectors, and do not need them.
set(CMAKE_C_FLAGS_INIT
  "-msimd128 -mbulk-memory -mnontrapping-fptoint -fno-vectorize -fno-slp-vectorize")
# The default stack is 64 KiB. Placed first, one that overflows traps instead of overwriting data.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-z,stack-size=1048576,--stack-first")
set(CMAKE_CROSSCOMPILING_EMULATOR
  node --no-warnings ${CMAKE_CURRENT_LIST_DIR}/../tests/harness/run-wasm.mjs)
