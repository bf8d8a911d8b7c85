target_sources(keel_tests PRIVATE event_log.cpp fixture.cpp
  contacts_test.cpp
  declarations_test.cpp
  dynamics_test.cpp
  joint_edits_test.cpp
  joint_loads_test.cpp
  joint_motors_test.cpp
  joints_test.cpp
  kinematics_test.cpp
  locks_and_ccd_test.cpp
  materials_test.cpp
  piles_test.cpp
  shapes_test.cpp
  sleep_test.cpp
  triggers_test.cpp
  twins_test.cpp)
