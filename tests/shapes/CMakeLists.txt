target_sources(keel_tests PRIVATE mass_test.cpp stored_shape_test.cpp triangulate_test.cpp
  validation_test.cpp)
