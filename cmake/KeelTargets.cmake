# What all of Keel's own targets share.

# Strict warnings, and arithmetic that gives the same bits under any optimisation flags.
function(keel_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wconversion -Wshadow -fno-fast-math -ffp-contract=off
      $<$<BOOL:${KEEL_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

# Adds the library that users link as keel::<component>.
function(keel_add_library component)
  set(target keel_${component})
  add_library(${target} ${ARGN})
  add_library(keel::${component} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${component}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} WINDOWS_EXPORT_ALL_SYMBOLS ON)
  if(component STREQUAL "keel")
    set_target_properties(${target} PROPERTIES OUTPUT_NAME keel)
  endif()
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  keel_configure_target(${target})

  # A compiler cache saves more than a precompiled header does, and cannot work through one.
  if(CMAKE_CXX_COMPILER_LAUNCHER)
    set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  endif()
endfunction()
