# cmake -D scenario=<function> -D config=<build type> -D settings=<file> -P scenarios.cmake

cmake_minimum_required(VERSION 3.22)
include(${settings})
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/dependency_scenarios.cmake)

set(work ${scratch}/${scenario})
set(installed ${scratch}/moved_prefix)
set(fetched ${work}/build/_deps/keel-src)
set(game ${CMAKE_CURRENT_LIST_DIR}/game)
set(headers ${CMAKE_CURRENT_LIST_DIR}/headers)
set(editor ${CMAKE_CURRENT_LIST_DIR}/editor)
set(no_exceptions "-DCMAKE_CXX_FLAGS=${compiler_flags} -fno-exceptions -fno-rtti")
set(own_targets ${CMAKE_CURRENT_LIST_DIR}/own_targets)
set(without_jolt -DCMAKE_DISABLE_FIND_PACKAGE_Jolt=ON)
set(without_gtest -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON)

function(installs_and_moves)
  install_and_move(${keel_build} ${installed})
endfunction()

function(installed_command_runs)
  expect_command_runs(${installed})
endfunction()

# The game is told where Keel is and nothing else.
function(expect_found prefix build_type)
  configure(${game} -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_BUILD_TYPE=${build_type} ${no_exceptions})
  expect_game_plays(${prefix}/include ${components})
endfunction()

function(found_in_debug)
  expect_found(${installed} Debug)
endfunction()

function(found_in_release)
  expect_found(${installed} Release)
endfunction()

function(two_dimensions_need_no_jolt_or_googletest)
  configure(${game} -DCMAKE_PREFIX_PATH=${installed} ${without_jolt} ${without_gtest}
    -DGAME_COMPONENTS=box2d)
  expect_game_plays(${installed}/include box2d)

  list(REMOVE_ITEM components jolt jolt_native)
  configure(${game} -DCMAKE_PREFIX_PATH=${installed} ${without_jolt} ${without_gtest})
  expect_game_plays(${installed}/include ${components})
endfunction()

function(missing_component_is_explained)
  configure(${game} FAILS -DCMAKE_PREFIX_PATH=${installed} -DGAME_COMPONENTS=bullet)
  expect_output("keel::bullet is not in this installation, which has: keel")

  configure(${game} FAILS -DCMAKE_PREFIX_PATH=${installed} ${without_gtest}
    -DGAME_COMPONENTS=conformance)
  expect_output("keel::conformance needs the package GTest")

  # A shared adapter brings its solver with it.
  if(EXISTS ${installed}/lib/libkeel_jolt.a)
    configure(${game} FAILS -DCMAKE_PREFIX_PATH=${installed} ${without_jolt} -DGAME_COMPONENTS=jolt)
    expect_output("keel::jolt needs the package Jolt")
  endif()
endfunction()

# It is built from a copy, so that it can reach nothing in Keel's source tree.
function(toy_adapter_passes_the_kit)
  file(COPY ${keel_source}/examples/toy_adapter DESTINATION ${work})
  configure(${work}/toy_adapter -DCMAKE_PREFIX_PATH=${installed})
  build()
  run(${work}/build/toy_conformance)
  expect_output("toy_3d: [1-9][0-9]* passed, 0 failed")
  expect_output("[0-9] skipped for want of Feature::Sleep, in [A-Za-z, ]*Waking")

  # The linker must have kept every suite.
  file(GLOB sources ${keel_source}/tests/conformance/*_test.cpp)
  foreach(source IN LISTS sources)
    file(READ ${source} text)
    string(REGEX MATCH "TEST_P\\(([A-Za-z0-9]+), +([A-Za-z0-9]+)" first_test "${text}")
    expect_output("${CMAKE_MATCH_1}\\.${CMAKE_MATCH_2}/toy_3d")
  endforeach()
endfunction()

function(editor_embeds_the_panel)
  configure(${editor} -Dkeel_ROOT=${installed} "-DCMAKE_PREFIX_PATH=${dependency_prefixes}"
    -DCMAKE_MODULE_PATH=${keel_source}/cmake)
  build()
  file(COPY_FILE ${keel_source}/examples/scenes/demo_2d.json ${work}/build/level.json)
  run(${CMAKE_COMMAND} -E chdir ${work}/build ${work}/build/editor)
  expect_output("the panel is drawn")
endfunction()

function(headers_compile_alone)
  configure(${headers} -DCMAKE_PREFIX_PATH=${installed} ${no_exceptions})
  build()
endfunction()

# Xlib defines macros with names such as None, Status and Success. Keel cannot answer for another
# library's names, so the opt-in headers that include one are left out.
function(headers_compile_after_xlib)
  file(GLOB_RECURSE names RELATIVE ${installed}/include ${installed}/include/*.hpp)
  # It also has the macros of <windows.h>, which the standard library must be read before.
  file(WRITE ${work}/after_xlib.cpp "#include <X11/Xlib.h>\n#include <algorithm>\n"
    "#include <filesystem>\n#include <functional>\n#include <map>\n#include <memory>\n"
    "#include <condition_variable>\n#include <numeric>\n#include <thread>\n"
    "#include <random>\n#include <span>\n#define min(a, b) ?\n#define max(a, b) ?\n"
    "#define near ?\n#define far ?\n#include <keel/keel.hpp>\n")
  foreach(name IN LISTS names)
    file(STRINGS ${installed}/include/${name} foreign REGEX "^#include <.*[./].*>")
    if(NOT foreign AND NOT name MATCHES "^keel/ecs/")
      file(APPEND ${work}/after_xlib.cpp "#include <${name}>\n")
    endif()
  endforeach()
  run(${compiler} -std=c++20 -fsyntax-only -I${installed}/include -idirafter ${xlib_include_dir}
    ${work}/after_xlib.cpp)
endfunction()

function(core_header_is_light)
  file(WRITE ${work}/core.cpp "#include <keel/keel.hpp>\n")
  run(${compiler} -std=c++20 -E -I${installed}/include ${work}/core.cpp)
  string(REGEX REPLACE "[^\n]+" "" line_ends "${output}")
  string(LENGTH "${line_ends}" lines)
  message(STATUS "<keel/keel.hpp> preprocesses to ${lines} lines")
  if(lines GREATER 80000)
    message(FATAL_ERROR "That is more than 80000")
  endif()
endfunction()

function(missing_dependency_is_reported)
  configure(${keel_source} "-DCMAKE_PREFIX_PATH=${dependency_prefixes}" ${without_jolt}
    ${without_gtest})
  expect_output("Keel leaves out jolt: find_package\\(Jolt\\) found nothing")
  expect_output("Keel leaves out conformance: find_package\\(GTest\\) found nothing")

  reconfigure(FAILS -DKEEL_REQUIRE=jolt)
  expect_output("KEEL_REQUIRE asks for jolt, but find_package\\(Jolt\\) found nothing")
endfunction()

# The only scenario that compiles Keel again, so it does that unoptimised and as a unity build. Its
# stages share one build tree, and the later ones only link the first one's objects anew. The game has
# a Box2D of its own, and the newest fmt and Eigen.
function(built_within_a_game)
  fetched_without_exceptions()
  gives_the_golden_hashes()
  added_as_subdirectory()
  shared_libraries_install_and_move()
endfunction()

# The repository is made from the files as they are, committed or not.
function(fetched_without_exceptions)
  foreach(entry CMakeLists.txt LICENSE cmake include schema src adapters)
    file(COPY ${keel_source}/${entry} DESTINATION ${work}/repository)
  endforeach()
  set(in_repository ${git} -C ${work}/repository -c user.name=Keel -c user.email=keel@example.invalid
    -c commit.gpgSign=false -c tag.gpgSign=false)
  run(${in_repository} init)
  run(${in_repository} add .)
  run(${in_repository} commit --no-verify --message Snapshot)
  run(${in_repository} tag snapshot)

  configure(${game} "-DCMAKE_PREFIX_PATH=${newest_prefix};${dependency_prefixes}" ${no_exceptions}
    -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON -DKEEL_UNITY_LIBRARIES=ON
    -DKEEL_WARNINGS_AS_ERRORS=${warnings_as_errors} -DCMAKE_DISABLE_FIND_PACKAGE_box2d=ON
    -DGAME_BOX2D_SOURCE=${box2d_source} -DGAME_GOLDEN=${keel_source}/tests/golden
    -DGAME_KEEL_URL=file://${work}/repository -DGAME_KEEL_TAG=snapshot)
  expect_output("Keel leaves out tests: KEEL_BUILD_TESTS is off")
  file(READ ${work}/build/CMakeCache.txt output)
  expect_output("fmt_DIR:PATH=${newest_prefix}/")
  expect_output("Eigen3_DIR:PATH=${newest_prefix}/")
  expect_game_plays(${fetched}/include ${components})
endfunction()

# Unoptimised, and linked after a file of the game's in which every inline function is fused.
function(gives_the_golden_hashes)
  build(--target keel_golden)
  run(${work}/build/golden/keel_golden box2d --cross-platform)
endfunction()

# As a 2D game, on a machine without Jolt.
function(added_as_subdirectory)
  reconfigure(-DGAME_KEEL_FOLDER=${fetched} ${without_jolt})
  list(REMOVE_ITEM components jolt jolt_native)
  expect_game_plays(${fetched}/include ${components})
endfunction()

function(shared_libraries_install_and_move)
  reconfigure(-DCMAKE_DISABLE_FIND_PACKAGE_Jolt=OFF -DBUILD_SHARED_LIBS=ON -DKEEL_INSTALL=ON
    -DKEEL_BUILD_CLI=ON -DGAME_GOLDEN=)
  build()
  set(config None)
  install_and_move(${work}/build ${work}/moved_prefix)
  file(REMOVE_RECURSE ${work}/build)
  if("cli" IN_LIST parts)
    expect_command_runs(${work}/moved_prefix)
  endif()
  expect_found(${work}/moved_prefix Release)
endfunction()

file(REMOVE_RECURSE ${work})
file(MAKE_DIRECTORY ${work})
cmake_language(CALL ${scenario})
file(REMOVE_RECURSE ${work})
