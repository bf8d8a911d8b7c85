# Compiles each installed header as the only include of a file, with strict warnings.
cmake_minimum_required(VERSION 3.22)
project(headers LANGUAGES CXX)

find_package(keel REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
get_target_property(include_dir keel::keel INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB_RECURSE headers RELATIVE ${include_dir} ${include_dir}/*.hpp)

add_library(headers OBJECT)
target_link_libraries(headers PRIVATE keel::keel)
target_compile_options(headers PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
set_target_properties(headers PROPERTIES NO_SYSTEM_FROM_IMPORTED ON)

# The opt-in headers, which include another library's, and the target that must bring that library.
set(library_of_keel/eigen.hpp Eigen3::Eigen)
set(library_of_keel/jolt_native.hpp keel::jolt_native)
foreach(header IN LISTS headers)
  if(header MATCHES "^keel/ecs/")
    set(library_of_${header} keel::entt)
  endif()
endforeach()

foreach(header IN LISTS headers)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n")
  if(NOT DEFINED library_of_${header})
    target_sources(headers PRIVATE ${source})
  elseif(TARGET ${library_of_${header}})
    string(MAKE_C_IDENTIFIER ${header} target)
    add_library(${target} OBJECT ${source})
    target_link_libraries(${target} PRIVATE keel::keel ${library_of_${header}})
  endif()
endforeach()
