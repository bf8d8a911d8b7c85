if(TARGET keel::nav)
  target_sources(keel_tests PRIVATE agent_test.cpp bake_test.cpp crowd_test.cpp marks_test.cpp
    passages_test.cpp saving_test.cpp staleness_test.cpp up_test.cpp update_test.cpp)
  keel_include(keel_tests xxHash)
  target_link_libraries(keel_tests PRIVATE keel::nav)
endif()
