target_sources(keel_tests PRIVATE
  eigen_test.cpp
  math_test.cpp)

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
get_target_property(eigen_dir Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
set_source_files_properties(eigen_test.cpp TARGET_DIRECTORY keel_tests
  PROPERTIES COMPILE_OPTIONS "-isystem;${eigen_dir}")
