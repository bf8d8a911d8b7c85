target_sources(keel_keel PRIVATE math.cpp simulation_plane.cpp)
