target_sources(keel_keel PRIVATE neighbours.cpp)
