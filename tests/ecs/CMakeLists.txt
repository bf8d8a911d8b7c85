if(TARGET keel::entt)
  target_sources(keel_tests PRIVATE binding_test.cpp features_test.cpp lifetime_test.cpp
    restore_test.cpp)
  target_link_libraries(keel_tests PRIVATE keel::entt)
endif()
