# Compiles each installed header as the only include of a file, with strict warnings.
cmake_minimum_required(VERSION 3.22)
project(headers LANGUAGES CXX)

find_package(keel REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
get_target_property(include_dir keel::keel INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB_RECURSE headers RELATIVE ${include_dir} ${include_dir}/*.hpp)

add_library(headers OBJECT)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
  target_sources(headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()

# This one alone may see a library other than the standard one.
get_target_property(eigen_dir Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/keel/eigen.hpp.cpp
  PROPERTY COMPILE_OPTIONS -isystem ${eigen_dir})

target_link_libraries(headers PRIVATE keel::keel)
target_compile_options(headers PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
set_target_properties(headers PROPERTIES NO_SYSTEM_FROM_IMPORTED ON)
