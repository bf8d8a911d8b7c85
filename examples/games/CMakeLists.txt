# Each game is a library of its rules, a program that plays a recording with no window, and one to
# play it in. That last borrows the sandbox's window.
add_library(keel_games_input STATIC input.cpp)
keel_configure_target(keel_games_input)
target_compile_features(keel_games_input PUBLIC cxx_std_20)

if(TARGET keel_sandbox_parts)
  add_library(keel_games_screen STATIC screen.cpp)
  keel_configure_target(keel_games_screen)
  target_link_libraries(keel_games_screen PUBLIC keel_games_input keel_sandbox_parts)
  keel_link(keel_games_screen PRIVATE CLI11)
  keel_compile_options(keel_games_screen GNU -fexceptions -frtti MSVC /EHsc /GR) # for CLI11
  find_program(KEEL_XVFB_RUN xvfb-run)
endif()

function(keel_add_game name)
  cmake_parse_arguments(game "" "" "RULES;WINDOW" ${ARGN})
  set(playthrough ${CMAKE_CURRENT_SOURCE_DIR}/${name}/playthrough.txt)
  add_library(keel_${name}_rules STATIC ${name}/${name}.cpp ${name}/level.cpp)
  keel_configure_target(keel_${name}_rules)
  target_link_libraries(keel_${name}_rules PUBLIC keel_games_input ${game_RULES})

  add_executable(keel_${name}_replay ${name}/replay.cpp)
  keel_configure_target(keel_${name}_replay)
  set_target_properties(keel_${name}_replay PROPERTIES OUTPUT_NAME ${name}_replay)
  target_link_libraries(keel_${name}_replay PRIVATE keel_${name}_rules)
  add_test(NAME game.${name} COMMAND keel_${name}_replay ${playthrough})
  set_tests_properties(game.${name} PROPERTIES FAIL_REGULAR_EXPRESSION "keel: (warning|error)")

  foreach(library IN LISTS game_WINDOW ITEMS keel_games_screen)
    if(NOT TARGET ${library})
      return()
    endif()
  endforeach()
  add_executable(keel_${name} ${name}/main.cpp)
  keel_configure_target(keel_${name})
  set_target_properties(keel_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(keel_${name} PRIVATE keel_${name}_rules keel_games_screen ${game_WINDOW})
  if(KEEL_XVFB_RUN)
    add_test(NAME game.${name}_draws
      COMMAND ${KEEL_XVFB_RUN} --auto-servernum $<TARGET_FILE:keel_${name}> --play ${playthrough}
        --screenshot ${name}.png)
    set_tests_properties(game.${name}_draws PROPERTIES RESOURCE_LOCK display TIMEOUT 120)
  endif()
endfunction()

if(TARGET keel::box2d AND KEEL_BOX2D_ADAPTER STREQUAL box2d) # version 3 has no exact restore
  keel_find(ENet)
  keel_add_game(cave RULES keel::box2d keel::net WINDOW ENet::ENet)
endif()
if(TARGET keel::jolt AND TARGET keel::nav)
  keel_add_game(yard RULES keel::jolt keel::nav)
endif()
