target_sources(keel_tests PRIVATE checks_test.cpp state_test.cpp)
if(TARGET keel::io)
  target_sources(keel_tests PRIVATE files_test.cpp)
endif()
