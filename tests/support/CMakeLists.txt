target_sources(keel_tests PRIVATE allocation_counter.cpp main.cpp)
