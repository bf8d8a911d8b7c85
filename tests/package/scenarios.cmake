# cmake -D scenario=<function> -D config=<build type> -D settings=<file> -P scenarios.cmake
#
# A scenario that compiles Keel itself does so with the flags of the build under test where it can,
# so that ccache has every object already.

cmake_minimum_required(VERSION 3.22)
include(${settings})
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

set(work ${scratch}/${scenario})
set(installed ${scratch}/moved_prefix)
set(game ${CMAKE_CURRENT_LIST_DIR}/game)
set(headers ${CMAKE_CURRENT_LIST_DIR}/headers)
set(no_exceptions "-DCMAKE_CXX_FLAGS=${compiler_flags} -fno-exceptions -fno-rtti")
set(without_jolt -DCMAKE_DISABLE_FIND_PACKAGE_Jolt=ON)
set(strictness -DKEEL_WARNINGS_AS_ERRORS=${warnings_as_errors})
set(libraries_only -DKEEL_BUILD_TESTS=OFF -DKEEL_BUILD_BENCH=OFF -DKEEL_BUILD_EXAMPLES=OFF)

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

function(two_dimensions_need_no_jolt)
  configure(${game} -DCMAKE_PREFIX_PATH=${installed} ${without_jolt} -DGAME_COMPONENTS=box2d)
  expect_game_plays(${installed}/include box2d)

  list(REMOVE_ITEM components jolt)
  configure(${game} -DCMAKE_PREFIX_PATH=${installed} ${without_jolt})
  expect_game_plays(${installed}/include ${components})
endfunction()

function(missing_component_is_explained)
  configure(${game} FAILS -DCMAKE_PREFIX_PATH=${installed} -DGAME_COMPONENTS=bullet)
  expect_output("keel::bullet is not in this installation, which has: keel")

  # A shared adapter brings its solver with it.
  if(EXISTS ${installed}/lib/libkeel_jolt.a)
    configure(${game} FAILS -DCMAKE_PREFIX_PATH=${installed} ${without_jolt} -DGAME_COMPONENTS=jolt)
    expect_output("keel::jolt needs the package Jolt")
  endif()
endfunction()

function(headers_compile_alone)
  configure(${headers} -DCMAKE_PREFIX_PATH=${installed} ${no_exceptions})
  build()
endfunction()

# Xlib defines macros with names such as None, Status and Success.
function(headers_compile_after_xlib)
  file(GLOB_RECURSE names RELATIVE ${installed}/include ${installed}/include/*.hpp)
  list(TRANSFORM names REPLACE ".+" "#include <\\0>\n")
  file(WRITE ${work}/after_xlib.cpp "#include <X11/Xlib.h>\n#include <keel/keel.hpp>\n" ${names})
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

function(missing_solver_is_reported)
  configure(${keel_source} "-DCMAKE_PREFIX_PATH=${dependency_prefixes}" ${without_jolt})
  expect_output("Keel leaves out jolt: find_package\\(Jolt\\) found nothing")

  configure(${keel_source} FAILS "-DCMAKE_PREFIX_PATH=${dependency_prefixes}" ${without_jolt}
    ${libraries_only} -DKEEL_REQUIRE=jolt)
  expect_output("KEEL_REQUIRE asks for jolt, but find_package\\(Jolt\\) found nothing")
endfunction()

function(shared_libraries_install_and_move)
  configure(${keel_source} "-DCMAKE_PREFIX_PATH=${dependency_prefixes}" -DCMAKE_BUILD_TYPE=${config}
    ${strictness} ${libraries_only} -DBUILD_SHARED_LIBS=ON)
  build()
  install_and_move(${work}/build ${work}/moved_prefix)
  file(REMOVE_RECURSE ${work}/build)
  if("cli" IN_LIST parts)
    expect_command_runs(${work}/moved_prefix)
  endif()
  expect_found(${work}/moved_prefix Release)
endfunction()

function(added_as_subdirectory)
  configure(${game} "-DCMAKE_PREFIX_PATH=${dependency_prefixes}" -DCMAKE_BUILD_TYPE=${config}
    ${strictness} -DGAME_KEEL_FOLDER=${keel_source})
  expect_output("Keel leaves out tests: KEEL_BUILD_TESTS is off")
  expect_game_plays(${keel_source}/include ${components})
endfunction()

# The repository is made from the files as they are, committed or not. With no build type, this
# is also the quickest way to compile Keel a second time.
function(fetched_without_exceptions)
  foreach(entry CMakeLists.txt cmake include src adapters)
    file(COPY ${keel_source}/${entry} DESTINATION ${work}/repository)
  endforeach()
  set(in_repository ${git} -C ${work}/repository -c user.name=Keel -c user.email=keel@example.invalid
    -c commit.gpgSign=false -c tag.gpgSign=false)
  run(${in_repository} init)
  run(${in_repository} add .)
  run(${in_repository} commit --no-verify --message Snapshot)
  run(${in_repository} tag snapshot)

  configure(${game} "-DCMAKE_PREFIX_PATH=${dependency_prefixes}" ${strictness} ${no_exceptions}
    -DGAME_KEEL_URL=file://${work}/repository -DGAME_KEEL_TAG=snapshot)
  expect_game_plays(${work}/build/_deps/keel-src/include ${components})
endfunction()

file(REMOVE_RECURSE ${work})
file(MAKE_DIRECTORY ${work})
cmake_language(CALL ${scenario})
file(REMOVE_RECURSE ${work})
