target_sources(keel_tests PRIVATE versions_test.cpp)
set_property(SOURCE versions_test.cpp TARGET_DIRECTORY keel_tests
  PROPERTY INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)
