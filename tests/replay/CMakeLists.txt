target_sources(keel_tests PRIVATE inexact_test.cpp replay_test.cpp)
