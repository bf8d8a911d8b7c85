target_sources(keel_keel PRIVATE fields.cpp handle.cpp laws.cpp noise.cpp)
