target_sources(keel_keel PRIVATE lifetime.cpp operations.cpp options.cpp room.cpp)
