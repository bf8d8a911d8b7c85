target_sources(keel_keel PRIVATE free_axis.cpp general_joint.cpp handle.cpp joints.cpp kind.cpp
  phases.cpp position.cpp spec.cpp steering.cpp)
