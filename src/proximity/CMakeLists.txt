target_sources(keel_keel PRIVATE convex_pair.cpp piece_tree.cpp polytope.cpp shape_pair.cpp shape_hits.cpp
  way_out.cpp)
