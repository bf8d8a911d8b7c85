# Uses Keel from other projects, as a game would. Each test is a function in scenarios.cmake.

if(NOT KEEL_INSTALL OR NOT UNIX OR CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(Git QUIET)
find_path(KEEL_XLIB_INCLUDE_DIR X11/Xlib.h DOC "The folder that holds X11/Xlib.h")

set(KEEL_NEWEST_PREFIX "" CACHE PATH "A prefix with the newest fmt and Eigen, for one test")
set(KEEL_BOX2D_SOURCE "" CACHE PATH "The sources of Box2D 2.4.1, for one test")

set(components "")
foreach(part IN LISTS KEEL_PARTS_BUILT)
  if(TARGET keel::${part})
    list(APPEND components ${part})
  endif()
endforeach()
configure_file(settings.cmake.in settings.cmake @ONLY)

# keel_add_package_test(<scenario> [IF <condition>...] [PROPERTIES <name> <value>...])
# A test whose condition fails is listed as disabled, so that it is not silently missing.
function(keel_add_package_test scenario)
  cmake_parse_arguments(arg "" "" "IF;PROPERTIES" ${ARGN})
  add_test(NAME package.${scenario} COMMAND ${CMAKE_COMMAND}
    -D scenario=${scenario} -D config=$<CONFIG> -D settings=${CMAKE_CURRENT_BINARY_DIR}/settings.cmake
    -P ${CMAKE_CURRENT_SOURCE_DIR}/scenarios.cmake)
  set_tests_properties(package.${scenario} PROPERTIES LABELS package ${arg_PROPERTIES})
  if(DEFINED arg_IF AND NOT (${arg_IF}))
    set_tests_properties(package.${scenario} PROPERTIES DISABLED ON)
  endif()
endfunction()

set(installed PROPERTIES FIXTURES_REQUIRED keel_installed)
keel_add_package_test(installs_and_moves PROPERTIES FIXTURES_SETUP keel_installed)
keel_add_package_test(installed_command_runs IF TARGET keel_cli ${installed})
keel_add_package_test(found_in_debug ${installed})
keel_add_package_test(found_in_release ${installed})
keel_add_package_test(two_dimensions_need_no_jolt_or_googletest IF TARGET keel::box2d ${installed})
keel_add_package_test(missing_component_is_explained ${installed})
keel_add_package_test(toy_adapter_passes_the_kit ${installed})
keel_add_package_test(editor_embeds_the_panel IF TARGET keel_panel_view AND TARGET keel::box2d
  AND TARGET keel::io ${installed})
keel_add_package_test(headers_compile_alone ${installed})
keel_add_package_test(headers_compile_after_xlib IF KEEL_XLIB_INCLUDE_DIR ${installed})
# The count is mostly the standard library's, so the budget is that of one compiler.
keel_add_package_test(core_header_is_light ${installed}
  IF CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
keel_add_package_test(missing_dependency_is_reported)
keel_add_package_test(a_games_targets_choose_the_adapters)
keel_add_package_test(any_build_of_jolt_suits_any_of_keel IF TARGET keel::jolt)
keel_add_package_test(no_varying_function_is_called IF CMAKE_NM AND NOT BUILD_SHARED_LIBS ${installed})
# Where every part is required, what this one lacks makes it fail.
keel_add_package_test(built_within_a_game PROPERTIES COST 100 IF "all" IN_LIST KEEL_REQUIRE
  OR (GIT_FOUND AND EXISTS "${KEEL_NEWEST_PREFIX}/" AND EXISTS "${KEEL_BOX2D_SOURCE}/src"))
