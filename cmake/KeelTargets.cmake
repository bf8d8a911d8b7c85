# What all of Keel's own targets share.

include(KeelArithmetic)

# keel_compile_options(<target> [GNU <option>...] [MSVC <option>...])
#
# Adds the private options that suit the compiler's command line. Clang and Apple Clang take GNU's,
# and clang-cl takes MSVC's.
function(keel_compile_options target)
  cmake_parse_arguments(PARSE_ARGV 1 for "" "" "GNU;MSVC")
  if(MSVC)
    target_compile_options(${target} PRIVATE ${for_MSVC})
  else()
    target_compile_options(${target} PRIVATE ${for_GNU})
  endif()
endfunction()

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
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang") # and Apple Clang
    target_compile_options(${target} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
  endif()
endfunction()

# A unity build joins one folder at a time. KEEL_UNITY_LIBRARIES joins a library's folders too, which
# instantiates each template once, and so needs private names to be unique within the library. The
# modules that the core holds are in another namespace, and stay apart. MinGW's assembler has no room
# for the names of a whole library.
function(keel_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(base ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  get_target_property(component ${target} EXPORT_NAME)
  set(whole OFF)
  if(KEEL_UNITY_LIBRARIES AND component AND NOT component STREQUAL "conformance" AND NOT MINGW)
    set(whole ON)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON DISABLE_PRECOMPILE_HEADERS ON)
  endif()
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base} NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(whole)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${base} OUTPUT_VARIABLE relative)
      string(REGEX MATCH "^modules" group ${relative})
      string(PREPEND group ${component})
    endif()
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

  keel_exact_arithmetic_options(arithmetic)
  target_compile_options(${target} PRIVATE ${arithmetic})
  keel_compile_options(${target}
    GNU -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror=switch
    MSVC /W4 /we4062 /permissive- /utf-8 /bigobj /Zc:__cplusplus
      $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
  if(KEEL_WARNINGS_AS_ERRORS)
    keel_compile_options(${target} GNU -Werror MSVC /WX)
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # MinGW's library rounds a double's root twice. Only an optimising compiler takes it inline.
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj -fno-math-errno
      $<$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>:-Og>)
  endif()
endfunction()

# The sanitizers make templates several times slower to optimise. That is not worth it for code that
# the tests spend little time in.
function(keel_skip_optimising_if_sanitized target)
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize" AND NOT KEEL_BUILD_FUZZER AND keel_IS_TOP_LEVEL)
    keel_compile_options(${target} GNU -O0)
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
