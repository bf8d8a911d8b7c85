# Plays the golden game on each adapter. It needs no GoogleTest, so that any build of Keel can add
# this folder: a game's, or one for another platform.
if(NOT TARGET keel::box2d AND NOT TARGET keel::jolt)
  return()
endif()

add_executable(keel_golden game.cpp main.cpp ../conformance/random_input.cpp)
target_include_directories(keel_golden PRIVATE ..)
target_link_libraries(keel_golden PRIVATE keel::keel)
if(PROJECT_NAME STREQUAL "keel")
  keel_configure_target(keel_golden)
  keel_compile_options(keel_golden GNU -O0)
else() # The game's own input must not be fused either.
  keel_exact_arithmetic_options(options)
  target_compile_options(keel_golden PRIVATE ${options})
endif()

foreach(adapter box2d jolt)
  if(TARGET keel::${adapter})
    string(TOUPPER ${adapter} name)
    target_link_libraries(keel_golden PRIVATE keel::${adapter})
    target_compile_definitions(keel_golden PRIVATE KEEL_HAS_${name})
    add_test(NAME golden.${adapter} COMMAND keel_golden ${adapter} ${golden_arguments})
    # CTest lists a skip by name. Where a part is required, so is its hash.
    if(NOT adapter IN_LIST KEEL_REQUIRE AND NOT "all" IN_LIST KEEL_REQUIRE)
      set_tests_properties(golden.${adapter} PROPERTIES SKIP_RETURN_CODE 77)
    endif()
  endif()
endforeach()
