target_sources(keel_keel PRIVATE checks.cpp free_axis.cpp general_joint.cpp handle.cpp joints.cpp
  kind.cpp phases.cpp placing.cpp position.cpp spec.cpp steering.cpp)
