target_sources(keel_keel PRIVATE
  concave_polygon.cpp hull.cpp mass.cpp mass_distribution.cpp piece.cpp prepare_hull.cpp
  prepare_outline.cpp prepare_primitive.cpp prepare_surface.cpp prepare_tiles.cpp prepared_shape.cpp
  reshaping.cpp seams.cpp shape.cpp shape_cache.cpp submerged.cpp tile_array.cpp tile_geometry.cpp
  triangulate.cpp)
