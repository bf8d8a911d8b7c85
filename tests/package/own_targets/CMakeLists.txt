# A game whose solvers are targets of its own. It is only configured, so each is a few lines of header.
cmake_minimum_required(VERSION 3.22)
project(own_targets LANGUAGES CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

function(add_solver target header text)
  file(WRITE ${PROJECT_BINARY_DIR}/own/${header} "${text}\n")
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/own>)
endfunction()

add_library(box2d INTERFACE)
add_solver(box2d box2d/box2d.h "${BOX2D_DECLARES}")

if(JOLT_BUILDS) # a package, whose definitions are chosen as Jolt's are
  add_library(Jolt::Jolt STATIC IMPORTED)
  set(jolt Jolt::Jolt)
  foreach(build IN LISTS JOLT_BUILDS)
    set_property(TARGET Jolt::Jolt APPEND PROPERTY IMPORTED_CONFIGURATIONS ${build})
    set_property(TARGET Jolt::Jolt PROPERTY IMPORTED_LOCATION_${build} ${build}.a)
  endforeach()
  set_property(TARGET Jolt::Jolt PROPERTY MAP_IMPORTED_CONFIG_MINSIZEREL Release "")
else()
  add_library(Jolt INTERFACE)
  set(jolt Jolt)
endif()
add_solver(${jolt} Jolt/Core/Core.h
  "#define JPH_VERSION_MAJOR 5\n#define JPH_VERSION_MINOR ${JOLT_MINOR}")
target_compile_definitions(${jolt} INTERFACE ${JOLT_DEFINES} JPH_USE_AVX2
  "$<$<CONFIG:Release,Distribution>:NDEBUG>" "$<$<CONFIG:Debug,Release>:JPH_PROFILE_ENABLED>")

add_subdirectory(${KEEL_FOLDER} keel)
