keel_add_library(nav agent.cpp bake.cpp level.cpp nav_mesh.cpp search.cpp soup.cpp tile.cpp)
target_link_libraries(keel_nav
  PUBLIC keel::keel
  PRIVATE fmt::fmt Recast::Recast Recast::Detour)
