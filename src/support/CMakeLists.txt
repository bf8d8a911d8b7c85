target_sources(keel_keel PRIVATE checker.cpp result.cpp)
