target_sources(keel_keel PRIVATE forces.cpp handle.cpp kind.cpp laws.cpp noise.cpp)
