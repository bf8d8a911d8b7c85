# The scenarios about what Keel is built with. scenarios.cmake runs them.

function(configure_own_targets)
  configure(${own_targets} -DKEEL_FOLDER=${keel_source} -DCMAKE_DISABLE_FIND_PACKAGE_box2d=ON
    ${without_jolt} -DBOX2D_DECLARES=b2Joint_SetReferenceAngle -DJOLT_MINOR=6)
  set(output "${output}" PARENT_SCOPE)
endfunction()

# Sets `output` to the compile command of one of Keel's files.
function(read_command file)
  file(STRINGS ${work}/build/compile_commands.json output REGEX "\"command\".* -c [^ ]*/${file}\"")
  set(output "${output} " PARENT_SCOPE)
endfunction()

function(a_games_targets_choose_the_adapters)
  configure_own_targets()
  expect_output("Keel builds: keel, box2d, box2d_native, jolt, jolt_native")
  foreach(adapter box2d3 jolt)
    read_command(adapters/${adapter}/adapter.cpp)
    expect_output("-isystem ${work}/build/own ")
  endforeach()

  reconfigure(-DBOX2D_DECLARES=b2World_Step -DJOLT_MINOR=4)
  expect_output("Keel leaves out box2d: it needs Box2D 2.4.1, 2.4.2 or 3.1.1")
  expect_output("Keel leaves out jolt: it needs Jolt 5.5 or 5.6, and [^ ]* is Jolt 5.4")

  reconfigure(-DBOX2D_DECLARES=b2Joint_SetReferenceAngle -DJOLT_MINOR=5
    -DJOLT_DEFINES=JPH_DOUBLE_PRECISION)
  expect_output("Keel builds: keel, box2d, ")
  expect_output("Keel leaves out jolt: it needs Jolt in single precision")
endfunction()

# The adapter must be compiled with exactly these of Jolt's definitions.
function(expect_jolt_definitions jolt_builds keel_build_type)
  string(REPLACE "," "\;" jolt_builds ${jolt_builds})
  reconfigure("-DJOLT_BUILDS=${jolt_builds}" -DCMAKE_BUILD_TYPE=${keel_build_type})
  read_command(adapters/jolt/adapter.cpp)
  string(REGEX MATCHALL "JPH_[A-Z0-9_]+" found "${output}")
  list(REMOVE_ITEM found JPH_NO_DEBUG)
  if(NOT found STREQUAL "${ARGN}" OR NOT output MATCHES "JPH_NO_DEBUG")
    message(FATAL_ERROR "${keel_build_type} on ${jolt_builds} should have '${ARGN}':\n${output}")
  endif()
endfunction()

function(any_build_of_jolt_suits_any_of_keel)
  configure_own_targets()
  foreach(keel_build_type Debug Release RelWithDebInfo)
    expect_jolt_definitions(DISTRIBUTION ${keel_build_type})
    expect_jolt_definitions(RELEASE ${keel_build_type} JPH_PROFILE_ENABLED)
    expect_jolt_definitions(DEBUG ${keel_build_type} JPH_DEBUG JPH_PROFILE_ENABLED)
  endforeach()
  expect_jolt_definitions(DEBUG,RELEASE Release JPH_PROFILE_ENABLED)
  expect_jolt_definitions(DEBUG,RELEASE MinSizeRel JPH_PROFILE_ENABLED)
  expect_jolt_definitions(DEBUG,RELEASE RelWithDebInfo JPH_DEBUG JPH_PROFILE_ENABLED)
endfunction()

# C libraries round these differently.
function(no_varying_function_is_called)
  file(GLOB libraries ${installed}/lib*/libkeel*.a)
  run(${nm} --undefined-only --print-file-name ${libraries})
  expect_output(" U ")
  string(REGEX MATCHALL
    "[^\n]* U _?(a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma)[fl]?\n"
    calls "${output}")
  if(calls)
    message(FATAL_ERROR "Use <keel/portable_math.hpp> in place of these:\n${calls}")
  endif()
endfunction()
