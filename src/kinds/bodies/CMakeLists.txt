target_sources(keel_keel PRIVATE bodies.cpp commands.cpp edits.cpp falling.cpp handle.cpp kind.cpp
  kinematics.cpp motion.cpp saving.cpp settings.cpp settling.cpp view.cpp walks.cpp whole_edits.cpp)
