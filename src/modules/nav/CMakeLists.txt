keel_add_library(nav
  # From a world to the surfaces of tiles.
  bake.cpp floors.cpp ground_planes.cpp level.cpp outlines.cpp regions.cpp soup.cpp surface.cpp
  tile.cpp walls.cpp
  # From those and marks to a Detour mesh, and to bytes.
  assemble.cpp bytes.cpp carve.cpp marks.cpp pack.cpp saved_mesh.cpp
  # Paths.
  nav_mesh.cpp route.cpp search.cpp
  # Steering.
  agent.cpp avoid.cpp crates.cpp crowd.cpp give_way.cpp guide.cpp)
target_include_directories(keel_nav PRIVATE ${PROJECT_SOURCE_DIR}/src)
keel_include(keel_nav xxHash)
target_compile_definitions(keel_nav PRIVATE XXH_INLINE_ALL)
target_link_libraries(keel_nav
  PUBLIC keel::keel
  PRIVATE Recast::Recast Recast::Detour Recast::DetourCrowd)
keel_link(keel_nav PRIVATE fmt)
