cmake_minimum_required(VERSION 3.22)
project(keel VERSION 1.0.0 LANGUAGES CXX
  DESCRIPTION "One physics world for 2D and 3D, over Box2D, Jolt or your own solver")

option(KEEL_BUILD_CLI "Build the keel command" ${PROJECT_IS_TOP_LEVEL})
option(KEEL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KEEL_BUILD_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(KEEL_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(KEEL_INSTALL "Add Keel's install rules" ${PROJECT_IS_TOP_LEVEL})
option(KEEL_WARNINGS_AS_ERRORS "Fail the build on a warning in Keel's own code" OFF)
set(KEEL_REQUIRE "" CACHE STRING "Parts that must not be left out, such as 'box2d;jolt', or 'all'")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
endif()
if(KEEL_BUILD_TESTS)
  enable_testing()
endif()

list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(KeelTargets)
include(KeelParts)

find_package(fmt REQUIRED)
add_subdirectory(src)

# One line a part. A library keel_<name> is installed as the find_package component <name>.
keel_add_part(box2d adapters/box2d PACKAGES "box2d 2.4.1")
keel_add_part(jolt adapters/jolt PACKAGES Jolt)
keel_add_part(io src/io PACKAGES nlohmann_json)
keel_add_part(cli src/cli OPTION KEEL_BUILD_CLI PARTS io PACKAGES CLI11)
keel_add_part(examples examples OPTION KEEL_BUILD_EXAMPLES)
keel_add_part(bench bench OPTION KEEL_BUILD_BENCH PACKAGES benchmark)
keel_add_part(tests tests OPTION KEEL_BUILD_TESTS PACKAGES GTest)
keel_report_parts()

if(KEEL_INSTALL)
  include(KeelInstall)
endif()
