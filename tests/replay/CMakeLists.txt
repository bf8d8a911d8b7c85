target_sources(keel_tests PRIVATE inexact_test.cpp long_test.cpp replay_test.cpp)
