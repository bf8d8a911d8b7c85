// The time of one frame of the tuning panel over 100,000 bodies, with a spawn in every frame.
#include <imgui.h>

#include <keel/imgui/tuning_panel.hpp>
#include <string>

#include "figures.hpp"
#include "scenes/pile.hpp"
#include "solvers.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

std::vector<double> frameTimes(PhysicsWorld& world, TuningPanel& panel, std::size_t frames) {
  std::vector<double> milliseconds(frames);
  for (double& sample : milliseconds) {
    world.addBody({.name = "spawn"});
    sample = 1000 * secondsFor([&] {
               ImGui::NewFrame();
               ImGui::SetNextWindowPos({});
               ImGui::SetNextWindowSize({420, 900});
               ImGui::Begin("host", nullptr, ImGuiWindowFlags_NoDecoration);
               panel.draw(world);
               ImGui::End();
               ImGui::Render();
             });
  }
  return milliseconds;
}

void typeInSearch(PhysicsWorld& world, TuningPanel& panel) {
  ImGuiIO& io = ImGui::GetIO();
  for (io.MousePos = {200, 0}; panel.hoveredControl() != "search" && io.MousePos.y < 900;) {
    io.MousePos.y += 5;
    frameTimes(world, panel, 1);
  }
  io.MouseDown[0] = true;
  frameTimes(world, panel, 1);
  io.MouseDown[0] = false;
  io.AddInputCharactersUTF8("77");
}

void measurePanel(Figures& figures, const SolverEntry& solver) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().DisplaySize = {1280, 900};
  ImGui::GetIO().Fonts->Build();
  PhysicsWorld world = *PhysicsWorld::create(solver.makeAdapter());
  TuningPanel panel({.timelineBytes = 0});
  panel.select({world.addBodies(scenes::scenery(solver.dimension, 100'000))->back()});
  const auto report = [&](const std::string& name) {
    const std::vector<double> times = frameTimes(world, panel, 240);
    figures.add(name + "_ms", median(times));
    figures.add(name + "_worst_ms", *std::ranges::max_element(times));
  };
  frameTimes(world, panel, 2);
  report("idle");
  typeInSearch(world, panel);
  report("searching");
  ImGui::DestroyContext();
}

}  // namespace

void registerPanel(const SolverEntry& solver) {
  addBenchmark("panel", [&solver](Figures& figures) { measurePanel(figures, solver); });
}

}  // namespace keel::bench
