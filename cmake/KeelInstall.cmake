# Installs a package that still works after it is moved.
#
# Each library is a find_package component with a targets file of its own. What a component needs is
# read from its link interface, so the package looks for a dependency only if a user must link it.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(keel_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/keel)
set(keel_private_dir ${CMAKE_INSTALL_LIBDIR}/keel)

# Lets an installed binary find Keel's libraries, and those bundled with them, relative to itself.
function(keel_set_relative_rpath target own_dir)
  set(origin "$ORIGIN")
  if(APPLE)
    set(origin "@loader_path")
  endif()
  file(RELATIVE_PATH to_lib ${own_dir} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET ${target} APPEND PROPERTY
    INSTALL_RPATH "${origin}/${to_lib}" "${origin}/${to_lib}/keel")
endfunction()

# The namespaced targets that a link property of `target` names, apart from build-only ones.
function(keel_linked_targets out target property)
  get_target_property(links ${target} ${property})
  list(FILTER links EXCLUDE REGEX "BUILD_INTERFACE")
  list(TRANSFORM links REPLACE "(^|:)keel_" "\\1keel::")
  string(REGEX MATCHALL "[A-Za-z0-9_]+::[A-Za-z0-9_-]+" names "${links}")
  set(${out} ${names} PARENT_SCOPE)
endfunction()

# Copies each shared dependency that the loader would not find, such as a Jolt from .deps, so that
# the installed binaries outlive the source tree.
function(keel_bundle_dependencies target)
  keel_linked_targets(links ${target} LINK_LIBRARIES)
  list(FILTER links EXCLUDE REGEX "^keel::")
  foreach(link IN LISTS links)
    if(NOT TARGET ${link})
      continue()
    endif()
    get_target_property(type ${link} TYPE)
    get_target_property(imported ${link} IMPORTED)
    if(NOT type STREQUAL "SHARED_LIBRARY" OR NOT imported)
      continue()
    endif()
    get_target_property(file ${link} LOCATION)
    cmake_path(GET file PARENT_PATH folder)
    if(link MATCHES "^CoACD::") # It needs hundreds of megabytes of libraries beside it.
      foreach(user ${target} keel_cli)
        if(TARGET ${user})
          set_property(TARGET ${user} APPEND PROPERTY INSTALL_RPATH ${folder})
        endif()
      endforeach()
    elseif(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
      install(IMPORTED_RUNTIME_ARTIFACTS ${link} LIBRARY DESTINATION ${keel_private_dir})
    endif()
  endforeach()
endfunction()

# Appends to KEEL_COMPONENT_TABLE what the package must load before `component`.
function(keel_describe_component component)
  set(components "")
  set(packages "")
  keel_linked_targets(links keel_${component} INTERFACE_LINK_LIBRARIES)
  foreach(link IN LISTS links)
    if(link MATCHES "^keel::(.*)")
      list(APPEND components ${CMAKE_MATCH_1})
    elseif(link MATCHES "^CoACD::")
      list(APPEND packages coacd)
    elseif(link MATCHES "^(.*)::")
      list(APPEND packages ${CMAKE_MATCH_1})
    endif()
  endforeach()

  list(REMOVE_DUPLICATES packages)

  set(table "set(_keel_${component}_components ${components})\n")
  string(APPEND table "set(_keel_${component}_packages ${packages})\n")
  foreach(package IN LISTS packages)
    if(package STREQUAL "box2d") # its two major versions share a name and nothing else
      string(REGEX MATCH "^[0-9]+\\.[0-9]+" series ${KEEL_BOX2D_VERSION})
      string(APPEND table "set(_keel_box2d_version ${series})\n"
        "set(_keel_box2d_release ${KEEL_BOX2D_VERSION})\n")
    endif()
    if(${package}_DIR)
      string(APPEND table "set(_keel_${package}_hint [[${${package}_DIR}]])\n")
    endif()
  endforeach()
  set(KEEL_COMPONENT_TABLE "${KEEL_COMPONENT_TABLE}${table}" PARENT_SCOPE)
endfunction()

# Builds what is installed, and no test or benchmark.
add_custom_target(keel_installed)

set(KEEL_COMPONENTS "")
set(KEEL_COMPONENT_TABLE "")
foreach(part IN LISTS KEEL_PARTS_BUILT)
  if(NOT TARGET keel::${part})
    continue()
  endif()
  list(APPEND KEEL_COMPONENTS ${part})
  add_dependencies(keel_installed keel_${part})
  keel_describe_component(${part})
  keel_bundle_dependencies(keel_${part})
  keel_set_relative_rpath(keel_${part} ${CMAKE_INSTALL_FULL_LIBDIR})
  install(TARGETS keel_${part} EXPORT keel-${part}
    OBJECTS DESTINATION ${keel_private_dir} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT keel-${part} NAMESPACE keel:: FILE keel-${part}-targets.cmake
    DESTINATION ${keel_package_dir})
endforeach()

foreach(program keel_cli keel_sandbox)
  if(TARGET ${program})
    keel_set_relative_rpath(${program} ${CMAKE_INSTALL_FULL_BINDIR})
    install(TARGETS ${program})
    add_dependencies(keel_installed ${program})
  endif()
endforeach()

configure_file(cmake/keel-config.cmake.in package/keel-config.cmake @ONLY)
write_basic_package_version_file(package/keel-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/package/keel-config.cmake
  ${PROJECT_BINARY_DIR}/package/keel-config-version.cmake
  cmake/FindRecast.cmake cmake/KeelArithmetic.cmake cmake/KeelBox2d.cmake cmake/KeelInspect.cmake
  cmake/portable_box2d.h.in
  DESTINATION ${keel_package_dir})
install(DIRECTORY include/keel TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")
install(FILES schema/scene.schema.json schema/script.schema.json
  DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/keel)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/keel)
