target_sources(keel_keel PRIVATE cooking.cpp game_code.cpp physics_world.cpp host_space.cpp)
