# The compiler options under which each operation on floats rounds once, as IEEE 754 says, whatever
# the game's own flags are. It is installed with Keel's package.
include_guard(GLOBAL)

function(keel_exact_arithmetic_options out)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
    set(options /fp:precise) # which fuses nothing from Visual Studio 2022 on
  elseif(MSVC) # clang-cl
    set(options /fp:precise /clang:-ffp-contract=off)
  else() # GCC, Clang and Apple Clang, which all fuse on Arm by default
    set(options -fno-fast-math -ffp-contract=off)
    if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND NOT EMSCRIPTEN AND CMAKE_SYSTEM_PROCESSOR MATCHES "86|AMD64")
      list(APPEND options -msse2 -mfpmath=sse) # the x87's registers are wider than a double
    endif()
  endif()
  set(${out} ${options} PARENT_SCOPE)
endfunction()
