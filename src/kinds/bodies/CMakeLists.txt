target_sources(keel_keel PRIVATE bodies.cpp commands.cpp edits.cpp falling.cpp handle.cpp
  kinematics.cpp motion.cpp walks.cpp)
