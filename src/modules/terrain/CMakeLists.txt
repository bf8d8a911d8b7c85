target_sources(keel_keel PRIVATE grid.cpp profile.cpp terrain.cpp)
