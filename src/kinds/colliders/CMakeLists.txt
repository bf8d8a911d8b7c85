target_sources(keel_keel PRIVATE body_mass.cpp colliders.cpp edits.cpp handle.cpp kind.cpp
  saving.cpp specs.cpp tiles.cpp)
