# A project of its own. To start an adapter, copy this folder and put Keel on CMAKE_PREFIX_PATH.
cmake_minimum_required(VERSION 3.22)
project(toy_adapter LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(keel 2 REQUIRED COMPONENTS conformance)
  enable_testing()
endif()

add_library(toy_adapter STATIC adapter.cpp solver.cpp)
target_link_libraries(toy_adapter PUBLIC keel::keel)

add_executable(toy_conformance conformance.cpp)
target_link_libraries(toy_conformance PRIVATE toy_adapter keel::conformance)
add_test(NAME toy_conformance COMMAND toy_conformance --gtest_brief=1)
