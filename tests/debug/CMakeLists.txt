target_sources(keel_tests PRIVATE debug_draw_test.cpp)
