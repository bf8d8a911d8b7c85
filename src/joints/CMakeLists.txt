target_sources(keel_keel PRIVATE
  general_joint.cpp
  joint_phases.cpp
  joint_position.cpp
  joint_spec.cpp
  joints.cpp
  kinds.cpp
  steering.cpp)
