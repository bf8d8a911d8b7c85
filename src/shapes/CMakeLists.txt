target_sources(keel_keel PRIVATE
  hull.cpp mass.cpp mass_distribution.cpp piece.cpp prepare_hull.cpp prepare_outline.cpp prepare_primitive.cpp
  prepare_surface.cpp prepared_shape.cpp reshaping.cpp shape.cpp shape_cache.cpp submerged.cpp triangulate.cpp)
