cmake_minimum_required(VERSION 3.22)
project(keel VERSION 1.0.0 LANGUAGES CXX
  DESCRIPTION "One physics world for 2D and 3D, over Box2D, Jolt or your own solver")

option(KEEL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KEEL_BUILD_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(KEEL_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(KEEL_WARNINGS_AS_ERRORS "Fail the build on a warning in Keel's own code" OFF)

include(cmake/KeelTargets.cmake)

add_subdirectory(src)
foreach(part adapters/box2d adapters/jolt src/io src/cli examples bench)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
if(KEEL_BUILD_TESTS AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/tests/CMakeLists.txt)
  enable_testing()
  add_subdirectory(tests)
endif()
