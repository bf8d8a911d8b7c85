# The conformance kit. Nothing refers to a test, so a linker would drop them all from an archive;
# as an object library it keeps every one.
include(KeelTestTargets)

keel_add_library(conformance OBJECT event_log.cpp fixture.cpp random_input.cpp random_play.cpp
  run.cpp summary.cpp)
keel_configure_tests(keel_conformance)
target_link_libraries(keel_conformance PUBLIC keel::keel)
keel_link(keel_conformance PUBLIC GTest)

target_sources(keel_conformance PRIVATE
  batches_test.cpp
  cast_points_test.cpp
  casts_test.cpp
  chains_test.cpp
  character_bearing_test.cpp
  character_body_test.cpp
  character_light_ground_test.cpp
  character_mass_test.cpp
  character_passenger_test.cpp
  character_perch_test.cpp
  character_riding_test.cpp
  character_roaming_test.cpp
  character_terrain_test.cpp
  character_tether_test.cpp
  character_walking_test.cpp
  concave_test.cpp
  contact_hook_test.cpp
  contacts_test.cpp
  declarations_test.cpp
  dynamics_test.cpp
  fast_rollback_test.cpp
  fields_test.cpp
  joint_edits_test.cpp
  joint_general_test.cpp
  joint_loads_test.cpp
  joint_mechanisms_test.cpp
  joint_motors_test.cpp
  joints_test.cpp
  kinematics_test.cpp
  landing_test.cpp
  lifting_test.cpp
  locks_and_ccd_test.cpp
  materials_test.cpp
  origin_test.cpp
  piece_materials_test.cpp
  piles_test.cpp
  proportions_test.cpp
  queries_test.cpp
  rollback_test.cpp
  rolling_test.cpp
  settling_test.cpp
  shapes_test.cpp
  sleep_test.cpp
  sub_steps_test.cpp
  surfaces_test.cpp
  terrain_test.cpp
  threads_test.cpp
  tile_deck_test.cpp
  tile_map_test.cpp
  tiles_test.cpp
  triggers_test.cpp
  tunnelling_test.cpp
  twins_test.cpp
  vehicle_driving_test.cpp
  vehicle_ground_test.cpp
  wedging_test.cpp)
