target_sources(keel_tests PRIVATE dice.cpp dice_shapes.cpp distance.cpp edits.cpp game.cpp
  machine_test.cpp reads.cpp)
target_link_libraries(keel_tests PRIVATE rapidcheck)
