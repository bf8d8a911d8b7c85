target_sources(keel_keel PRIVATE cooking.cpp game_code.cpp lifetime.cpp operations.cpp options.cpp)
