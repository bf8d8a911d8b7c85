// Draws the panel in two frames of a context with no window.
#include <imgui.h>

#include <cstdio>
#include <keel/box2d.hpp>
#include <keel/imgui/tuning_panel.hpp>
#include <keel/io/scene_file.hpp>

int main() {
  bool unsaved = false;
  const auto save = [](keel::PhysicsWorld& tuned) {
    const auto scene = keel::io::sceneOf(tuned);
    return scene ? keel::io::writeScene("level.json", *scene) : scene.error();
  };
  keel::TuningPanel panel(
      {.onEdit = [&](const keel::PanelEdit&) { unsaved = true; }, .onSave = save});
  const keel::WorldOptions options{.onDiagnostic = panel.diagnosticSink()};
  keel::PhysicsWorld world = keel::PhysicsWorld::create(keel::makeBox2dAdapter(), options).value();
  keel::FixedStepper stepper;
  const float frameSeconds = 0.02F;
  panel.select({*world.addBody({.name = "floor"})});

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().DisplaySize = {800, 600};
  ImGui::GetIO().Fonts->Build();
  for (int frame = 0; frame < 2; ++frame) {
    // Each frame:
    panel.advance(world, stepper, frameSeconds, [&](float dt) { world.step(dt); });
    ImGui::NewFrame();
    ImGui::SetNextWindowSize({400, 500});
    if (ImGui::Begin("Physics")) panel.draw(world);
    ImGui::End();
    ImGui::Render();
  }
  std::puts(ImGui::GetDrawData()->TotalVtxCount > 500 ? "the panel is drawn" : "it is empty");
  ImGui::DestroyContext();
  return unsaved ? 1 : 0;
}
