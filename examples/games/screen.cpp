#include "screen.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <utility>

namespace games {
namespace {

// Each is in the order of the members of `Buttons`.
constexpr std::array<std::array<int, 6>, 2> kKeys{
    {{GLFW_KEY_A, GLFW_KEY_D, GLFW_KEY_W, GLFW_KEY_S, GLFW_KEY_SPACE, GLFW_KEY_E},
     {GLFW_KEY_LEFT, GLFW_KEY_RIGHT, GLFW_KEY_UP, GLFW_KEY_DOWN, GLFW_KEY_RIGHT_SHIFT,
      GLFW_KEY_ENTER}}};

}  // namespace

std::optional<int> Screen::open(const char* name, int argc, char** argv,
                                std::vector<std::string>* network) {
  CLI::App app("One of Keel's example games", name);
  if (network != nullptr) {
    app.add_option("NETWORK", *network, "host or join, then perhaps an IPv4 address and a port")
        ->type_name("");
  }
  app.add_option("--play", playFile_, "Play this recording first")->type_name("FILE");
  app.add_option("--record", recordFile_, "Write what is played to this file")->type_name("FILE");
  app.add_option("--screenshot", pictureFile_, "Write a PNG of where the recording ends, and exit")
      ->type_name("FILE");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!playFile_.empty()) {
    std::optional<Recording> recording = readRecording(playFile_);
    if (!recording) return 2;
    played_ = *std::move(recording);
  }
  auto window = keel::sandbox::Window::open(1280, 720);
  if (!window) {
    std::fprintf(stderr, "error: %s\n", window.error().message.c_str());
    return 1;
  }
  window_ = *std::move(window);
  window_->setTitle(name);
  return {};
}

double Screen::beginFrame() {
  if (isSkipping()) return 1.0 / 60;
  window_->beginFrame();
  return pictureFile_.empty() ? std::min(ImGui::GetIO().DeltaTime, 0.1F) : 0;
}

Buttons Screen::read(std::size_t player, std::size_t keys) {
  const std::size_t frame = frames_[player]++;
  const auto isDown = [&](std::size_t at) { return window_->isDown(kKeys[keys][at]); };
  const Buttons buttons =
      frame < played_.size() ? played_[frame][player] : Buttons{isDown(0), isDown(1), isDown(2),
                                                                isDown(3), isDown(4), isDown(5)};
  if (!recordFile_.empty()) {
    recorded_.resize(std::max(recorded_.size(), frame + 1));
    recorded_[frame][player] = buttons;
  }
  return buttons;
}

void Screen::drawGoals(const View& view) {
  ImGui::SetNextWindowPos({12, 12});
  ImGui::Begin("Goals", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs |
                   ImGuiWindowFlags_AlwaysAutoResize);
  for (Goal goal : view.goals) ImGui::Checkbox(goal.text, &goal.isDone);
  ImGui::TextDisabled("%s", view.help);
  ImGui::End();
}

void Screen::endFrame(keel::PhysicsWorld& world, const View& view) {
  constexpr int kLayoutFrames = 3;
  if (ImGui::GetFrameCount() == framesDrawn_) return;  // It was skipped.
  const ImGuiIO& io = ImGui::GetIO();
  camera_.setAspect(io.DisplaySize.x / std::max(io.DisplaySize.y, 1.0F));
  if (!focus_) camera_.fit(world);
  focus_ = lerp(focus_.value_or(view.focus), view.focus, std::min(6 * io.DeltaTime, 1.0F));
  camera_.follow(*focus_, view.halfHeight);
  camera_.load();
  if (view.drawBackground) view.drawBackground();
  using enum keel::DebugLayer;
  renderer_.draw(world, {.layers = {Shapes, Sensors, Characters, Fields, Vehicles}});
  drawGoals(view);
  window_->endFrame();
  isDone_ = window_->takeCloseRequest() || window_->isDown(GLFW_KEY_ESCAPE);
  if (++framesDrawn_ == kLayoutFrames && !pictureFile_.empty()) {
    const keel::Result<> written = window_->writePng(pictureFile_);
    if (!written) std::fprintf(stderr, "error: %s\n", written.error().message.c_str());
    hasFailed_ = !written;
    isDone_ = true;
  }
  window_->present();
}

int Screen::close() const {
  if (recordFile_.empty() || writeRecording(recordFile_, recorded_)) return hasFailed_ ? 1 : 0;
  std::fprintf(stderr, "error: %s cannot be written\n", recordFile_.c_str());
  return 1;
}

}  // namespace games
