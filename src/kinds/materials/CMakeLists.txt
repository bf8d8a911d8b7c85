target_sources(keel_keel PRIVATE handle.cpp kind.cpp materials.cpp rolling.cpp)
