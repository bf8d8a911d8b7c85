target_sources(keel_tests PRIVATE laws_test.cpp many_fields_test.cpp water_test.cpp)
