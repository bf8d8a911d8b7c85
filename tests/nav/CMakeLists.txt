if(TARGET keel::nav)
  target_sources(keel_tests PRIVATE agent_test.cpp bake_test.cpp staleness_test.cpp)
  target_link_libraries(keel_tests PRIVATE keel::nav)
endif()
