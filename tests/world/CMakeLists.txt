target_sources(keel_tests PRIVATE
  bad_input_test.cpp
  capabilities_test.cpp
  const_access_test.cpp
  crowding_test.cpp
  falling_test.cpp
  frames_test.cpp
  handles_test.cpp
  hit_order_test.cpp
  level_stamp_test.cpp
  lifetime_test.cpp
  memory_test.cpp
  profiler_test.cpp
  random_edits_test.cpp
  registry_test.cpp
  seam_test.cpp
  sinks_test.cpp
  stepping_test.cpp)
