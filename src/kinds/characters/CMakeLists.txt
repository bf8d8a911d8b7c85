target_sources(keel_keel PRIVATE characters.cpp drive.cpp half_spaces.cpp handle.cpp kind.cpp
  move.cpp probe.cpp pushing.cpp riding.cpp separation.cpp spec.cpp walker.cpp)
