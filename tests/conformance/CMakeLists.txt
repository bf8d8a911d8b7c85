target_sources(keel_tests PRIVATE event_log.cpp fixture.cpp)
