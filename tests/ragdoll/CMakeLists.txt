target_sources(keel_tests PRIVATE ragdoll_test.cpp)
