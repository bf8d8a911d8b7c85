target_sources(keel_keel PRIVATE anchor.cpp checker.cpp memory.cpp result.cpp)
