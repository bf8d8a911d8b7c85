target_sources(keel_tests PRIVATE
  checksum_test.cpp)
