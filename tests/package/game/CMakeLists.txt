# A game that takes Keel in one of three ways, and links every component that it gets.
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(GAME_KEEL_FOLDER)
  # Built where FetchContent would build it, so that the two ways can share objects.
  add_subdirectory(${GAME_KEEL_FOLDER} _deps/keel-build)
elseif(GAME_KEEL_URL)
  include(FetchContent)
  FetchContent_Declare(keel GIT_REPOSITORY ${GAME_KEEL_URL} GIT_TAG ${GAME_KEEL_TAG})
  FetchContent_MakeAvailable(keel)
else()
  find_package(keel 1 REQUIRED ${GAME_COMPONENTS})
  # A second library in the same project may well ask again.
  find_package(keel 1 REQUIRED ${GAME_COMPONENTS})
  if(TARGET GTest::gtest AND NOT conformance IN_LIST GAME_COMPONENTS)
    message(FATAL_ERROR "Keel looked for GoogleTest without being asked to")
  endif()
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE keel::keel)
foreach(component box2d jolt io)
  if(TARGET keel::${component})
    string(TOUPPER ${component} name)
    add_compile_definitions(GAME_HAS_${name})
    target_link_libraries(game PRIVATE keel::${component})
  endif()
endforeach()

# Never built: its compile command is what the game's would be without Keel.
add_executable(control EXCLUDE_FROM_ALL game.cpp)
target_compile_features(control PRIVATE cxx_std_20)
