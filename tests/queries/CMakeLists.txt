target_sources(keel_tests PRIVATE checks_test.cpp distances_test.cpp past_test.cpp)
