// Draws the panel in two frames of a context with no window.
#include <imgui.h>

#include <cstdio>
#include <keel/box2d.hpp>
#include <keel/imgui/tuning_panel.hpp>

int main() {
  keel::PhysicsWorld world = *keel::PhysicsWorld::create(keel::makeBox2dAdapter());
  keel::TuningPanel panel;
  panel.select({*world.addBody({.name = "floor"})});

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().DisplaySize = {800, 600};
  ImGui::GetIO().Fonts->Build();
  for (int frame = 0; frame < 2; ++frame) {
    ImGui::NewFrame();
    ImGui::SetNextWindowSize({400, 500});
    if (ImGui::Begin("Physics")) panel.draw(world);
    ImGui::End();
    ImGui::Render();
  }
  std::puts(ImGui::GetDrawData()->TotalVtxCount > 500 ? "the panel is drawn" : "it is empty");
  ImGui::DestroyContext();
}
