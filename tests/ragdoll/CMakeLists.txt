target_sources(keel_tests PRIVATE muscles_test.cpp ragdoll_test.cpp)
