target_sources(keel_tests PRIVATE lifetime_test.cpp motion_test.cpp nodes_test.cpp)
target_link_libraries(keel_tests PRIVATE keel::scene)
