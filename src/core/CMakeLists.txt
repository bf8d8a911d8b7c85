target_sources(keel_keel PRIVATE access.cpp activity.cpp body_changes.cpp configuration.cpp
  diagnostics.cpp level_stamp.cpp solver_link.cpp step_clock.cpp warnings.cpp)
