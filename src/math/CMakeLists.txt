target_sources(keel_keel PRIVATE bounds_tree.cpp math.cpp simulation_plane.cpp)
