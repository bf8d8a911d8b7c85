target_sources(keel_keel PRIVATE physics_world.cpp)
