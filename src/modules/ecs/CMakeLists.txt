# Headers only, so that it is compiled against the game's own EnTT.
add_library(keel_entt INTERFACE)
add_library(keel::entt ALIAS keel_entt)
set_target_properties(keel_entt PROPERTIES EXPORT_NAME entt)
target_link_libraries(keel_entt INTERFACE keel::keel)
keel_link(keel_entt INTERFACE EnTT)
