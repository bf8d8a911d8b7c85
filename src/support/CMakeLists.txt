target_sources(keel_keel PRIVATE anchor.cpp block_reserve.cpp checker.cpp memory.cpp result.cpp)
