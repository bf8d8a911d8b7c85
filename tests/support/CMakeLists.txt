target_sources(keel_tests PRIVATE adapters.cpp allocation_counter.cpp)
