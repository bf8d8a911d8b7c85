# What all of Keel's own targets share.

# Lets ccache work through a precompiled header, which it refuses to do by default. The header is
# always newly written, and Keel uses neither __DATE__ nor __TIME__. Depend mode hashes the files
# themselves: by their preprocessed text, a header with a new comment would get the old precompiled
# one, in which `#pragma once` no longer recognises it.
function(keel_configure_ccache target)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER MATCHES "(^|/)ccache(\\.exe)?$")
    return()
  endif()
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
    CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_ctime,include_file_mtime
    ${CMAKE_CXX_COMPILER_LAUNCHER})
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    target_compile_options(${target} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
  endif()
endfunction()

# Private names are unique only within a folder, so a unity build joins one folder at a time.
function(keel_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(base ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base} NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Strict warnings, and arithmetic that gives the same bits under any optimisation flags. A switch
# that misses an enumerator is always an error: that is how a new kind of joint finds its places.
function(keel_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  # Deferred until every folder has added its sources. EVAL reads `target` now rather than then.
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${keel_SOURCE_DIR}]] CALL keel_group_by_folder ${target})")
  keel_configure_ccache(${target})
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wconversion -Wshadow -Werror=switch -fno-fast-math -ffp-contract=off
      $<$<BOOL:${KEEL_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

# Adds the library that users link as keel::<component>.
function(keel_add_library component)
  set(target keel_${component})
  add_library(${target} ${ARGN})
  add_library(keel::${component} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${component}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    WINDOWS_EXPORT_ALL_SYMBOLS ON)
  # Nothing reads <target>_EXPORTS, and without it static and shared builds have the same objects.
  set_target_properties(${target} PROPERTIES DEFINE_SYMBOL "")
  if(component STREQUAL "keel")
    set_target_properties(${target} PROPERTIES OUTPUT_NAME keel)
  endif()
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  keel_configure_target(${target})
endfunction()
