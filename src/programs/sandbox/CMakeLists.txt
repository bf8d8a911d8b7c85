# All but main is a library, so that a test can drive the window.
add_library(keel_sandbox_parts STATIC app.cpp camera.cpp controls.cpp renderer.cpp session.cpp
  window.cpp)
keel_configure_target(keel_sandbox_parts)
target_link_libraries(keel_sandbox_parts
  PUBLIC keel_cli_parts keel_panel_view DearImGui::Backends
  PRIVATE Stb::Stb)

add_executable(keel_sandbox main.cpp)
keel_configure_target(keel_sandbox)
set_target_properties(keel_sandbox PROPERTIES OUTPUT_NAME keel-sandbox)
target_link_libraries(keel_sandbox PRIVATE keel_sandbox_parts)
keel_link(keel_sandbox PRIVATE CLI11)
keel_compile_options(keel_sandbox GNU -fexceptions -frtti MSVC /EHsc /GR) # for CLI11
