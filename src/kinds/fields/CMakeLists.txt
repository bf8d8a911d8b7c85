target_sources(keel_keel PRIVATE forces.cpp handle.cpp index.cpp kind.cpp laws.cpp noise.cpp)
