# 32-bit WebAssembly with libc++, built with Emscripten and run under Node. `emcc` must be on PATH.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT OUTPUT_VARIABLE emscripten
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)

# Here libc++ shuffles a range before it sorts it, so a result that depends on ties cannot repeat. The
# kit's fixture ends a test by throwing.
set(CMAKE_CXX_FLAGS_INIT "-pthread -fwasm-exceptions -D_LIBCPP_DEBUG_RANDOMIZE_UNSPECIFIED_STABILITY")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-O0 -sPROXY_TO_PTHREAD -sEXIT_RUNTIME -sINITIAL_MEMORY=1GB \
-sSTACK_SIZE=1MB --pre-js ${CMAKE_CURRENT_LIST_DIR}/environment.js")
