target_sources(keel_keel PRIVATE handle.cpp materials.cpp)
