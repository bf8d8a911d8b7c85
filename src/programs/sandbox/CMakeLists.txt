add_executable(keel_sandbox app.cpp camera.cpp controls.cpp main.cpp renderer.cpp session.cpp
  window.cpp)
keel_configure_target(keel_sandbox)
set_target_properties(keel_sandbox PROPERTIES OUTPUT_NAME keel-sandbox)
target_link_libraries(keel_sandbox PRIVATE
  keel_cli_parts keel_panel_view CLI11::CLI11 DearImGui::Backends Stb::Stb)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(keel_sandbox PRIVATE -fexceptions -frtti)  # for CLI11
endif()
