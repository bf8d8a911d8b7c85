target_sources(keel_keel PRIVATE checker.cpp memory.cpp result.cpp)
