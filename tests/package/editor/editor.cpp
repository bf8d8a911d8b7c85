// Draws the panel in two frames of a context with no window.
#include <imgui.h>

#include <cstdio>
#include <keel/box2d.hpp>
#include <keel/imgui/tuning_panel.hpp>
#include <keel/io/level_file.hpp>

int main() {
  keel::TuningPanel panel;
  std::optional<keel::io::OpenLevel> level;
  const auto load = [&]() -> keel::Result<> {
    auto opened = keel::io::openLevel("level.json", [] { return keel::makeBox2dAdapter(); });
    if (!opened) return opened.error();
    level = *std::move(opened);
    return panel.keepLevel(level->world, std::move(level->spare));
  };
  panel = keel::TuningPanel({.onSave = [&](auto& kept) { return level->file.save(kept); },
                             .beforeSave = [&](auto& kept) { return level->file.lossOnSave(kept); },
                             .onReload = load,
                             .hasFileChanged = [&] { return level->file.takeChange(); }});
  if (!load()) return 1;
  keel::FixedStepper stepper;

  const float frameSeconds = 0.02F;
  panel.select({level->world.bodies().front()});

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().DisplaySize = {1280, 720};
  ImGui::GetIO().Fonts->Build();
  for (int frame = 0; frame < 2; ++frame) {
    ImGui::NewFrame();
    // Each frame:
    panel.advance(level->world, stepper, frameSeconds, [&](float dt) { level->world.step(dt); });
    ImGui::SetNextWindowSize({420, 640}, ImGuiCond_FirstUseEver);
    if (ImGui::Begin("Physics")) panel.draw(level->world);
    ImGui::End();

    // Over your picture of the world, which here is 20 units wide:
    ImGui::SetNextWindowPos({500, 60}, ImGuiCond_FirstUseEver);
    ImGui::SetNextWindowSize({640, 640}, ImGuiCond_FirstUseEver);
    if (ImGui::Begin("View", nullptr, ImGuiWindowFlags_NoBackground))
      panel.drawView(level->world, keel::PanelCamera::flat({-10, 10}, {10, -10}));
    ImGui::End();
    ImGui::Render();
  }
  std::puts(ImGui::GetDrawData()->TotalVtxCount > 500 ? "the panel is drawn" : "it is empty");
  ImGui::DestroyContext();
  return panel.unsaved() || !panel.stop(level->world) ? 1 : 0;
}
