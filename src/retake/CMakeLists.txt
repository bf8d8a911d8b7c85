set(sources bounces.cpp character_checks.cpp contact_checks.cpp crossings.cpp exact_barrier.cpp
  exact_solver.cpp group.cpp group_characters.cpp group_contacts.cpp group_joints.cpp
  joint_checks.cpp joint_measures.cpp manifold.cpp movers.cpp neighbours.cpp retake.cpp review.cpp
  skyline.cpp solved_step.cpp survey.cpp towers.cpp)
target_sources(keel_keel PRIVATE ${sources})

# This is nearly all vector arithmetic, and GCC would stop inlining that part of the way through.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set_source_files_properties(${sources} TARGET_DIRECTORY keel_keel PROPERTIES
    COMPILE_OPTIONS --param=early-inlining-insns=60)
endif()
