# Finds what Keel is built with. A target that the game has already defined comes before any package.

# The names under which each dependency's own build or package defines its target. The first is the one
# that an installed Keel asks for.
set(keel_names_fmt fmt::fmt fmt fmt::fmt-header-only)
set(keel_names_Eigen3 Eigen3::Eigen eigen)
set(keel_names_xxHash xxHash::xxhash xxhash)
set(keel_names_box2d box2d::box2d box2d)
set(keel_names_Jolt Jolt::Jolt Jolt)
set(keel_names_nlohmann_json nlohmann_json::nlohmann_json nlohmann_json)
set(keel_names_tinygltf tinygltf::tinygltf TinyGLTF::TinyGLTF tinygltf)
set(keel_names_EnTT EnTT::EnTT EnTT)
set(keel_names_coacd CoACD::_coacd _coacd)
set(keel_names_CLI11 CLI11::CLI11 CLI11)
set(keel_names_GTest GTest::gmock gmock)
set(keel_names_benchmark benchmark::benchmark benchmark)
set(keel_names_rapidcheck rapidcheck)

# Of these Keel needs one header, and many of their packages have nothing else.
set(keel_header_xxHash xxhash.h)
set(keel_header_tinygltf tiny_gltf.h)

# Games often have a FindEigen3.cmake from before Eigen had a target.
set(keel_mode_Eigen3 CONFIG)

macro(keel_first_target package)
  set(KEEL_TARGET_${package} "")
  foreach(keel_name IN LISTS keel_names_${package})
    if(TARGET ${keel_name})
      set(KEEL_TARGET_${package} ${keel_name})
      break()
    endif()
  endforeach()
endmacro()

# keel_find(<package> [<arguments of find_package>...])
#
# Sets KEEL_TARGET_<package>, and KEEL_PROBLEM_<package> to why it cannot be used, or to nothing. A
# function keel_check_<package>, if there is one, has the last word on that.
macro(keel_find package)
  set(KEEL_PROBLEM_${package} "")
  keel_first_target(${package})
  if(KEEL_TARGET_${package})
    # the game's own
  elseif(DEFINED keel_header_${package})
    string(TOUPPER KEEL_${package}_INCLUDE_DIR keel_variable)
    find_path(${keel_variable} ${keel_header_${package}} DOC "The folder of ${keel_header_${package}}")
    if(${keel_variable})
      set(KEEL_TARGET_${package} KeelHeaders::${package})
      if(NOT TARGET KeelHeaders::${package})
        add_library(KeelHeaders::${package} INTERFACE IMPORTED)
        target_include_directories(KeelHeaders::${package} INTERFACE ${${keel_variable}})
      endif()
    else()
      set(KEEL_PROBLEM_${package} "${keel_header_${package}} was not found")
    endif()
  else()
    find_package(${package} ${ARGN} ${keel_mode_${package}} QUIET)
    keel_first_target(${package})
    if(NOT ${package}_FOUND)
      string(JOIN " " keel_request ${package} ${ARGN})
      set(KEEL_PROBLEM_${package} "find_package(${keel_request}) found nothing")
    endif()
  endif()

  if(KEEL_PROBLEM_${package})
    string(APPEND KEEL_PROBLEM_${package} ". Install it, or add its prefix to CMAKE_PREFIX_PATH")
  elseif(COMMAND keel_check_${package})
    cmake_language(CALL keel_check_${package})
  endif()
endmacro()

function(keel_check_Eigen3)
  if(Eigen3_VERSION AND Eigen3_VERSION VERSION_LESS 3.4)
    set(KEEL_PROBLEM_Eigen3 "${Eigen3_DIR} has ${Eigen3_VERSION}, and not 3.4 or later" PARENT_SCOPE)
  endif()
endfunction()

# Gives a target the headers of some packages, and none of their flags, libraries or warnings.
function(keel_include target)
  foreach(package IN LISTS ARGN)
    target_include_directories(${target} SYSTEM PRIVATE
      $<TARGET_PROPERTY:${KEEL_TARGET_${package}},INTERFACE_INCLUDE_DIRECTORIES>)
  endforeach()
endfunction()

# keel_link(<target> PRIVATE|PUBLIC|INTERFACE <package>...)
function(keel_link target scope)
  foreach(package IN LISTS ARGN)
    set(name ${KEEL_TARGET_${package}})
    list(GET keel_names_${package} 0 installed_name)
    get_target_property(imported ${name} IMPORTED)
    if(imported AND name STREQUAL installed_name)
      target_link_libraries(${target} ${scope} ${name})
      continue()
    endif()
    target_link_libraries(${target} ${scope}
      $<BUILD_INTERFACE:${name}> $<INSTALL_INTERFACE:${installed_name}>)
    if(NOT scope STREQUAL "INTERFACE")
      keel_include(${target} ${package})
    endif()
  endforeach()
endfunction()
