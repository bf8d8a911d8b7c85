target_sources(keel_keel PRIVATE fixed_stepper.cpp pose_interpolator.cpp)
