# Builds Keel for another platform as a game there would: beside its own Box2D, fmt and GoogleTest,
# which it compiles itself. `./dev cross` runs it.
cmake_minimum_required(VERSION 3.22)
project(cross LANGUAGES CXX)
enable_testing()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)

# The host's other headers must stay out of sight.
foreach(name CLI nlohmann tiny_gltf.h xxhash.h)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
  file(CREATE_LINK /usr/include/${name} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
endforeach()
foreach(library CLI11 nlohmann_json tinygltf xxhash eigen)
  add_library(${library} INTERFACE)
  target_include_directories(${library} INTERFACE ${PROJECT_BINARY_DIR}/include)
endforeach()
target_include_directories(eigen INTERFACE /usr/include/eigen3)

set(BOX2D_BUILD_TESTBED OFF)
set(BOX2D_BUILD_UNIT_TESTS OFF)
set(BUILD_SHARED_LIBS OFF)
add_subdirectory(${CROSS_SOURCES}/box2d box2d EXCLUDE_FROM_ALL)
add_subdirectory(${CROSS_SOURCES}/fmtlib fmt EXCLUDE_FROM_ALL)
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)

set(CMAKE_UNITY_BUILD ON)
set(KEEL_BUILD_CLI ${WIN32})
set(KEEL_BUILD_CONFORMANCE ON)
set(KEEL_REQUIRE box2d conformance io)
set(KEEL_UNITY_LIBRARIES ON)
set(KEEL_WARNINGS_AS_ERRORS ON)
add_subdirectory(../.. keel EXCLUDE_FROM_ALL)
keel_make_box2d_portable(box2d)

set(golden_arguments --cross-platform)
add_subdirectory(../golden golden)

add_executable(kit address_space_test.cpp ../support/main.cpp ../io/file_names_test.cpp
  ../math/portable_math_test.cpp)
target_compile_definitions(kit PRIVATE KEEL_HAS_BOX2D)
target_compile_options(kit PRIVATE -O0)
target_link_libraries(kit PRIVATE keel::box2d keel::conformance keel::io)
foreach(shard 0 1 2 3)
  add_test(NAME kit.${shard} COMMAND kit --gtest_brief=1)
  set_tests_properties(kit.${shard} PROPERTIES
    ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
endforeach()

if(WIN32)
  add_subdirectory(windows)
endif()
