// The keyboard shortcuts, which the panel and the view share.
#include <utility>

#include "form.hpp"

namespace keel::detail::panel {
namespace {

// Before 1.87 a key is the backend's own code, and few letters have names. Every backend numbers
// the letters in order.
bool isLetterPressed(char letter) {
#if IMGUI_VERSION_NUM < 18700
  const int first = ImGui::GetKeyIndex(ImGuiKey_A);
  return first >= 0 && ImGui::IsKeyPressed(first + (letter - 'A'), letter == 'Z');
#else
  return ImGui::IsKeyPressed(static_cast<ImGuiKey>(ImGuiKey_A + (letter - 'A')), letter == 'Z');
#endif
}

}  // namespace

bool isKeyPressed(ImGuiKey key) {
#if IMGUI_VERSION_NUM < 18700
  return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false);
#else
  return ImGui::IsKeyPressed(key, false);
#endif
}

void useToolKeys(Model& model) {
  if (ImGui::IsAnyItemActive() || ImGui::GetIO().KeyCtrl || ImGui::IsAnyMouseDown()) return;
  if (isLetterPressed('Q')) model.tool = Tool::Pull;
  if (isLetterPressed('W')) model.tool = Tool::Move;
  if (isLetterPressed('E')) model.tool = Tool::Turn;
  if (isLetterPressed('R')) model.tool = Tool::Resize;
}

void useEditingKeys(Model& model, PhysicsWorld& world) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsAnyItemActive() || !ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows) ||
      std::exchange(model.keysFrame, ImGui::GetFrameCount()) == ImGui::GetFrameCount())
    return;
  if (isKeyPressed(ImGuiKey_Delete)) model.show(model.remove(world, {model.selectedKeys()}));
  if (!io.KeyCtrl) return;
  if (isLetterPressed('Z'))
    model.applyHistory(world, io.KeyShift ? PanelEditCause::Redo : PanelEditCause::Undo);
  if (isLetterPressed('D')) model.show(model.duplicate(world, {model.selectedKeys()}));
  if (isLetterPressed('S') && model.options.onSave) model.save(world);
  if (isLetterPressed('P')) model.paused = !model.paused;
}

}  // namespace keel::detail::panel
