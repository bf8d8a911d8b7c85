target_sources(keel_tests PRIVATE
  math_test.cpp)
