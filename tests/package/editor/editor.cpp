// Draws the panel in two frames of a context with no window.
#include <imgui.h>

#include <cstdio>
#include <keel/box2d.hpp>
#include <keel/imgui/tuning_panel.hpp>
#include <keel/io/level_file.hpp>
#include <keel/io/scene_file.hpp>

int main() {
  std::optional<keel::io::LevelFile> file;
  keel::TuningPanel panel({.onSave = [&](auto& level) { return file->save(level); },
                           .beforeSave = [&](auto& level) { return file->lossOnSave(level); }});
  keel::io::Scene scene = keel::io::readScene("level.json").value();
  scene.options.onDiagnostic = panel.diagnosticSink();
  const auto create = [&] {
    return keel::PhysicsWorld::create(keel::makeBox2dAdapter(), scene.options);
  };
  keel::PhysicsWorld world = create().value();
  keel::io::addScene(world, scene).value();
  file = keel::io::LevelFile::track("level.json", world).value();
  panel.keepLevel(world, create().value());
  keel::FixedStepper stepper;
  const float frameSeconds = 0.02F;
  panel.select({world.bodies().front()});

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().DisplaySize = {1280, 720};
  ImGui::GetIO().Fonts->Build();
  for (int frame = 0; frame < 2; ++frame) {
    // Each frame:
    panel.advance(world, stepper, frameSeconds, [&](float dt) { world.step(dt); });
    ImGui::NewFrame();
    ImGui::SetNextWindowSize({420, 640}, ImGuiCond_FirstUseEver);
    if (ImGui::Begin("Physics")) panel.draw(world);
    ImGui::End();
    ImGui::Render();
  }
  std::puts(ImGui::GetDrawData()->TotalVtxCount > 500 ? "the panel is drawn" : "it is empty");
  ImGui::DestroyContext();
  return panel.unsaved() || !panel.stop(world) ? 1 : 0;
}
