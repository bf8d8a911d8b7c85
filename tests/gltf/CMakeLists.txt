if(TARGET keel::io)
  target_sources(keel_tests PRIVATE bad_files_test.cpp bodies_test.cpp joints_test.cpp shapes_test.cpp)
endif()
