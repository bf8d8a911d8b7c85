target_sources(keel_keel PRIVATE checks.cpp drivetrain.cpp ground.cpp handle.cpp kind.cpp phases.cpp
  rider.cpp spec.cpp traction.cpp traction_setup.cpp vehicle_step.cpp wheel_poses.cpp)
