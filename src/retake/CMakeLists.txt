target_sources(keel_keel PRIVATE
  actuators.cpp bounces.cpp character_checks.cpp contact_checks.cpp core_joints.cpp crossings.cpp
  exact_barrier.cpp exact_solver.cpp floaters.cpp gears.cpp group.cpp group_characters.cpp
  group_characters_outcome.cpp group_contacts.cpp group_joint_rows.cpp group_joints.cpp group_sleep.cpp
  joint_checks.cpp joint_measures.cpp manifold.cpp movers.cpp neighbours.cpp retake.cpp review.cpp
  review_bounces.cpp review_output.cpp review_paths.cpp review_sleep.cpp seam_contacts.cpp skyline.cpp
  solved_step.cpp survey.cpp towers.cpp wheels.cpp)
