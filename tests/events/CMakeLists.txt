target_sources(keel_tests PRIVATE
  listeners_test.cpp revival_test.cpp)
