target_sources(keel_keel PRIVATE
  joint_phases.cpp
  joint_position.cpp
  joint_spec.cpp
  joints.cpp
  kinds.cpp
)
