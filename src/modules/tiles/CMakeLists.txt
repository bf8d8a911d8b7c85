target_sources(keel_keel PRIVATE tiles.cpp)
