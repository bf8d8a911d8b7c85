#include "programs/sandbox/app.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>
#include <cfloat>
#include <set>
#include <utility>

namespace keel::sandbox {
namespace {

namespace fs = std::filesystem;

constexpr float kSideBarWidth = 400;

ImVec2 viewSize() {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  return {std::max(display.x - kSideBarWidth, 1.0F), std::max(display.y, 1.0F)};
}

std::set<fs::path> filesBeside(const fs::path& file) {
  std::set<fs::path> files;
  std::error_code ignored;
  for (const auto& entry :
       fs::directory_iterator(fs::absolute(file, ignored).parent_path(), ignored)) {
    if (entry.path().extension() == ".json" || entry.path().extension() == ".replay" ||
        io::isGltfFile(entry.path()))
      files.insert(entry.path());
  }
  return files;
}

}  // namespace

App::App(Window& window, std::unique_ptr<Session> session, Opening opening)
    : window_(window), session_(std::move(session)), opening_(std::move(opening)) {
  window_.setTitle(io::Path(session_->file().filename()).text() + " - Keel");
}

void App::fit(float width, float height) {
  camera_.setAspect(std::max(width - kSideBarWidth, 1.0F) / std::max(height, 1.0F));
  camera_.fit(session_->world());
}

void App::askToOpen(const fs::path& file) {
  session_->panel.confirmLeaving([this, file] { wanted_ = file; });
}

// A file that cannot be opened leaves the last one running.
void App::open(const fs::path& file) {
  Result<std::unique_ptr<Session>> opened = Session::open(file, opening_);
  error_ = opened.error().message;
  if (!opened) return;
  session_ = *std::move(opened);
  window_.setTitle(io::Path(file.filename()).text() + " - Keel");
  camera_.fit(session_->world());
}

void App::drawFileChooser() {
  if (ImGui::Button("Open")) ImGui::OpenPopup("files");
  ImGui::SameLine();
  if (ImGui::Button("Fit")) camera_.fit(session_->world());
  ImGui::SameLine();
  ImGui::TextUnformatted(io::Path(session_->file().filename()).text().c_str());
  if (!ImGui::BeginPopup("files")) return;
  for (const fs::path& file : filesBeside(session_->file())) {
    ImGui::PushID(io::Path(file).text().c_str());
    if (ImGui::Selectable("##file")) askToOpen(file);
    ImGui::SameLine();
    ImGui::TextUnformatted(io::Path(file.filename()).text().c_str());
    ImGui::PopID();
  }
  ImGui::EndPopup();
}

void App::drawReplayPosition() {
  ReplayPlayer& player = *session_->player;
  const std::uint64_t first = 0;
  const std::uint64_t last = player.replay().length();
  std::uint64_t position = player.position();
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::SliderScalar("##position", ImGuiDataType_U64, &position, &first, &last, "replay: %llu",
                          ImGuiSliderFlags_AlwaysClamp)) {
    session_->panel.setPaused(true);
    error_ = player.seek(static_cast<std::size_t>(position)).error().message;
  }
  if (const auto& divergence = player.divergence()) {
    ImGui::TextColored({1, 0.8F, 0.35F, 1}, "It has differed from the recording since %zu.",
                       divergence->position);
  }
}

void App::drawSideBar() {
  ImGui::SetNextWindowPos({viewSize().x, 0});
  ImGui::SetNextWindowSize({kSideBarWidth, viewSize().y});
  ImGui::Begin("Keel", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  drawFileChooser();
  if (!error_.empty()) ImGui::TextWrapped("%s", error_.c_str());
  if (session_->player) drawReplayPosition();
  ImGui::Separator();
  session_->panel.draw(session_->world());
  ImGui::End();
}

void App::drawOverlay() {
  constexpr ImGuiWindowFlags kBare =
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
      ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus;
  ImGui::SetNextWindowPos({});
  ImGui::SetNextWindowSize(viewSize());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("View", nullptr, kBare);
  ImGui::PopStyleVar();
  if (session_->panel.drawView(session_->world(), camera_.load())) moveCamera();

  const Statistics counts = session_->world().statistics();
  const char* keys = counts.vehicles > 0     ? "arrows: drive   space: handbrake   "
                     : counts.characters > 0 ? "arrows: walk   space: jump   "
                                             : "";
  ImGui::SetCursorScreenPos({12, viewSize().y - 24});
  ImGui::TextDisabled("%sshift: select more   right drag: orbit   middle drag: pan   wheel: zoom",
                      keys);
  ImGui::End();
}

void App::moveCamera() {
  const ImGuiIO& io = ImGui::GetIO();
  const float half = viewSize().y / 2;
  const Vec3 place{(io.MousePos.x - viewSize().x / 2) / half, (half - io.MousePos.y) / half};
  const Vec3 drag{io.MouseDelta.x / half, -io.MouseDelta.y / half};
  if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) camera_.orbit(drag);
  if (ImGui::IsMouseDown(ImGuiMouseButton_Middle)) camera_.pan(drag);
  camera_.zoom(io.MouseWheel, place);
}

void App::useKeys() {
  const bool isTyping = ImGui::GetIO().WantTextInput;
  const auto held = [&](int key) { return !isTyping && window_.isDown(key) ? 1.0F : 0.0F; };
  const Vec3 direction{held(GLFW_KEY_RIGHT) - held(GLFW_KEY_LEFT), 0,
                       held(GLFW_KEY_DOWN) - held(GLFW_KEY_UP)};
  session_->walkers.steer(normalized(direction), held(GLFW_KEY_SPACE) > 0);
  session_->drivers.steer(direction, held(GLFW_KEY_SPACE) > 0);
}

void App::drawView() {
  const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
  glViewport(0, 0, static_cast<int>(viewSize().x * scale.x),
             static_cast<int>(viewSize().y * scale.y));
  camera_.load();
  DebugDrawOptions options = session_->panel.drawOptions();
  options.view = camera_.view();
  options.markSize = std::min(camera_.halfHeight() / (options.view ? 32.0F : 56.0F),
                              session_->world().fromSiLength(100));
  renderer_.draw(session_->world(), options);
}

void App::frame(double seconds) {
  if (const auto dropped = window_.takeDroppedFile()) askToOpen(*dropped);
  if (window_.takeCloseRequest()) session_->panel.confirmLeaving([this] { isDone_ = true; });
  if (const auto file = std::exchange(wanted_, {})) open(*file);
  camera_.setAspect(viewSize().x / viewSize().y);
  useKeys();
  session_->advance(seconds);
  drawOverlay();
  drawSideBar();
  drawView();
}

}  // namespace keel::sandbox
