keel_add_library(nav agent.cpp bake.cpp level.cpp nav_mesh.cpp search.cpp soup.cpp tile.cpp)
target_include_directories(keel_nav PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(keel_nav
  PUBLIC keel::keel
  PRIVATE fmt::fmt Recast::Recast Recast::Detour)
