# Tells the versions of Box2D apart, and makes a game's own Box2D 2.4 portable. It is installed with
# Keel's package.
include(${CMAKE_CURRENT_LIST_DIR}/KeelArithmetic.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/KeelInspect.cmake)

# Sets `out` to the version of a Box2D target, or to nothing if Keel has no adapter for it. Box2D's
# headers hold no version number, so each release is known by a declaration that it brought.
function(keel_box2d_version out target)
  keel_header_mentions(from_241 ${target} box2d/b2_api.h "B2_API")
  keel_header_mentions(from_242 ${target} box2d/b2_body.h "b2MassData GetMassData\\(\\)")
  keel_header_mentions(from_311 ${target} box2d/box2d.h "b2Joint_SetReferenceAngle")
  keel_header_mentions(from_320 ${target} box2d/types.h "b2MotionLocks")
  set(version "")
  if(from_311 AND NOT from_320)
    set(version 3.1.1)
  elseif(from_242)
    set(version 2.4.2)
  elseif(from_241)
    set(version 2.4.1)
  endif()
  set(${out} "${version}" PARENT_SCOPE)
endfunction()

# Picks the adapter. The two major versions share a package name, a header and most of their type
# names, so a build can have only one.
function(keel_check_box2d)
  keel_box2d_version(version ${KEEL_TARGET_box2d})
  if(NOT version)
    set(KEEL_PROBLEM_box2d
      "it needs Box2D 2.4.1, 2.4.2 or 3.1.1, and the target ${KEEL_TARGET_box2d} has the headers of none"
      PARENT_SCOPE)
  elseif(version VERSION_GREATER_EQUAL 3)
    set(KEEL_BOX2D_ADAPTER box2d3 PARENT_SCOPE)
  endif()
  set(KEEL_BOX2D_VERSION "${version}" PARENT_SCOPE)
endfunction()

# Makes a Box2D 2.4 that the game builds give the same bits on every platform: it calls Keel's sine,
# cosine and arctangent, and fuses no operations. Its sources are not changed.
#
# Box2D's arithmetic is inline, and a linker may take it from any target that includes Box2D's
# headers. So those targets get the same headers and flags.
function(keel_make_box2d_portable target)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "keel_make_box2d_portable: there is no target '${target}'.")
  endif()
  get_target_property(aliased ${target} ALIASED_TARGET)
  if(aliased)
    set(target ${aliased})
  endif()
  get_target_property(imported ${target} IMPORTED)
  get_target_property(type ${target} TYPE)
  if(imported OR type STREQUAL "INTERFACE_LIBRARY")
    message(FATAL_ERROR "keel_make_box2d_portable: this build does not compile '${target}', so it "
      "cannot be changed. Add Box2D's sources, with add_subdirectory or FetchContent.")
  endif()
  get_target_property(done ${target} KEEL_PORTABLE)
  if(done)
    return()
  endif()
  keel_box2d_version(version ${target})
  if(NOT version MATCHES "^2")
    message(FATAL_ERROR "keel_make_box2d_portable: '${target}' is not Box2D 2.4.1 or 2.4.2.")
  endif()

  # Each of Box2D's headers is shadowed by one that first reads b2_math.h with the functions renamed.
  keel_header_of(math_header ${target} box2d/b2_math.h)
  cmake_path(GET math_header PARENT_PATH originals)
  keel_header_of(keel_header keel::keel keel/portable_math.hpp)
  set(shadows ${CMAKE_BINARY_DIR}/keel_portable/${target})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/portable_box2d.h.in
    ${shadows}/box2d/keel_portable.h @ONLY)
  file(GLOB names RELATIVE ${originals} ${originals}/*.h)
  foreach(name IN LISTS names)
    file(CONFIGURE OUTPUT ${shadows}/box2d/${name} @ONLY
      CONTENT "#include \"keel_portable.h\"\n#include \"@originals@/@name@\"\n")
  endforeach()

  keel_exact_arithmetic_options(options)
  target_include_directories(${target} BEFORE PUBLIC $<BUILD_INTERFACE:${shadows}>)
  foreach(option IN LISTS options)
    target_compile_options(${target} PUBLIC $<BUILD_INTERFACE:${option}>)
  endforeach()
  foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
    set_property(TARGET ${target} APPEND PROPERTY ${property} $<BUILD_INTERFACE:keel::keel>)
  endforeach()
  set_property(TARGET ${target} PROPERTY KEEL_PORTABLE ON)
endfunction()
