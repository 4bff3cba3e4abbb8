# A toolchain for WebAssembly with SIMD: clang and Debian's wasi-libc, with tests run by Node.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
# Clang 14 moves a load that fills a vector past later stores and calls, for this target.
set(CMAKE_C_COMPILER clang-16 CACHE STRING "")
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
# GNU ar cannot index WebAssembly objects.
set(CMAKE_AR llvm-ar-16 CACHE STRING "")
set(CMAKE_RANLIB llvm-ranlib-16 CACHE STRING "")
set(CMAKE_C_FLAGS_INIT "-msimd128 -mbulk-memory -mnontrapping-fptoint")
# The default stack is 64 KiB. Placed first, one that overflows traps instead of overwriting data.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-z,stack-size=1048576,--stack-first")
set(CMAKE_CROSSCOMPILING_EMULATOR
  node --no-warnings ${CMAKE_CURRENT_LIST_DIR}/../tests/harness/run-wasm.mjs)
