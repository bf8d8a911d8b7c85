add_executable(keel_sandbox app.cpp camera.cpp controls.cpp main.cpp renderer.cpp session.cpp
  window.cpp)
keel_configure_target(keel_sandbox)
set_target_properties(keel_sandbox PROPERTIES OUTPUT_NAME keel-sandbox)
target_link_libraries(keel_sandbox PRIVATE keel_cli_parts keel_panel_view DearImGui::Backends Stb::Stb)
keel_link(keel_sandbox PRIVATE CLI11)
keel_compile_options(keel_sandbox GNU -fexceptions -frtti MSVC /EHsc /GR) # for CLI11
