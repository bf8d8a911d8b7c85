target_sources(keel_tests PRIVATE laws.cpp ordinary_scene.cpp ordinary_scenes_test.cpp
  passing_test.cpp rest_test.cpp)
