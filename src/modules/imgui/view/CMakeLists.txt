# The view compiled once against the copy of Dear ImGui that was found, for the sandbox and the tests.
add_library(keel_panel_view STATIC EXCLUDE_FROM_ALL)
keel_configure_target(keel_panel_view)
keel_skip_optimising_if_sanitized(keel_panel_view)
target_link_libraries(keel_panel_view
  PRIVATE keel::imgui
  PUBLIC keel::keel DearImGui::DearImGui)
target_precompile_headers(keel_panel_view PRIVATE <imgui.h> <keel/keel.hpp> <algorithm> <mutex>)
