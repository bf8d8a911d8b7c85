target_sources(keel_tests PRIVATE replay_test.cpp)
