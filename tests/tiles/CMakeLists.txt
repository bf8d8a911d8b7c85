target_sources(keel_tests PRIVATE outline_test.cpp)
