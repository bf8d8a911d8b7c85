target_sources(keel_keel PRIVATE bounds_tree.cpp half_spaces.cpp math.cpp portable_math.cpp simulation_plane.cpp)
