target_sources(keel_keel PRIVATE shape.cpp shape_cache.cpp)
