target_sources(keel_tests PRIVATE
  eigen_test.cpp
  math_test.cpp
  portable_math_test.cpp)
keel_include(keel_tests Eigen3)
