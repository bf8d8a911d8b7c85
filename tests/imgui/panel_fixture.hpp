// Drives the panel through a real Dear ImGui context, with a pointer and keys of its own.
#pragma once

#include <imgui.h>

#include <string>
#include <vector>

#include "keel/imgui/tuning_panel.hpp"
#include "support/tapped_test.hpp"

namespace keel::conformance {

class PanelTest : public TappedTest {
 protected:
  static constexpr float kWidth = 420;
  static constexpr float kHeight = 1200;
  static constexpr float kViewSize = 580;  ///< The view is a square, to the right of the panel.
  static constexpr char kDeleteCode = 1;
  static constexpr char kEscapeCode = 2;

  void SetUp() override {
    TappedTest::SetUp();
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {1000, kHeight};
#if IMGUI_VERSION_NUM < 19200
    io.Fonts->Build();
    io.KeyMap[ImGuiKey_A] = 'A';
    io.KeyMap[ImGuiKey_Delete] = kDeleteCode;
    io.KeyMap[ImGuiKey_Escape] = kEscapeCode;
#else
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
    io.ConfigInputTrickleEventQueue = false;
#endif
  }

  void TearDown() override {
    ImGui::DestroyContext();
    TappedTest::TearDown();
  }

  /// If asked, returns the text that it showed, up to the end of any tooltip.
  std::string frame(bool read = false) {
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({});
    ImGui::SetNextWindowSize({kWidth, kHeight});
    ImGui::Begin("host", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    if (read) ImGui::LogToClipboard(0);
    panel.draw(*world);

    ImGui::LogFinish();
    ImGui::End();
    if (camera) {
      ImGui::SetNextWindowPos({kWidth, 0});
      ImGui::SetNextWindowSize({kViewSize, kViewSize});
      ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
      ImGui::Begin("view", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
      ImGui::PopStyleVar();
      panel.drawView(*world, *camera);
      ImGui::End();
    }
    ImGui::Render();
    return read ? ImGui::GetClipboardText() : "";
  }

  std::string shown() {
    frame();
    return frame(true);
  }

  void point(ImVec2 at, bool down = false) {
    ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 18700
    io.MousePos = at;
    io.MouseDown[0] = down;
#else
    io.AddMousePosEvent(at.x, at.y);
    io.AddMouseButtonEvent(0, down);
#endif
    frame();
  }

  void holdModifiers(bool ctrl, bool shift) {
    ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 18700
    io.KeyCtrl = ctrl;
    io.KeyShift = shift;
#else
    io.AddKeyEvent(ImGuiMod_Ctrl, ctrl);
    io.AddKeyEvent(ImGuiMod_Shift, shift);
#endif
    frame();
  }

  /// `key` is a capital letter, or one of the codes above.
  void press(char key, bool ctrl = false) {
    holdModifiers(ctrl, false);
    for (const bool down : {true, false}) {
#if IMGUI_VERSION_NUM < 18700
      ImGui::GetIO().KeysDown[int{key}] = down;
#else
      const auto letter = static_cast<ImGuiKey>(ImGuiKey_A + (key - 'A'));
      const ImGuiKey other = key == kDeleteCode ? ImGuiKey_Delete : ImGuiKey_Escape;
      ImGui::GetIO().AddKeyEvent(key >= 'A' ? letter : other, down);
#endif
      frame();
    }
    holdModifiers(false, false);
  }

  /// Leaves the pointer over the control. It looks down the values, the list and then the top.
  ImVec2 find(std::string_view control) {
    frame();
    const auto isAt = [&](int x, int y) {
      point({static_cast<float>(x), static_cast<float>(y)});
      return panel.hoveredControl() == control;
    };
    for (const int x : {180, 30}) {
      for (int y = 12; y < static_cast<int>(kHeight); y += 11) {
        if (isAt(x, y)) return ImGui::GetMousePos();
      }
    }
    for (int y = 12; y < 150; y += 11) {
      for (int x = 20; x < 320; x += 24) {
        if (isAt(x, y)) return ImGui::GetMousePos();
      }
    }
    ADD_FAILURE() << "the panel has no " << control;
    return {};
  }

  void clickAt(ImVec2 at) {
    for (const bool down : {false, true, false, false}) point(at, down);
    for (int wait = 0; wait < 20; ++wait) frame();  // or the next would make a double click
  }

  void click(std::string_view control) { clickAt(find(control)); }

  /// Clicks an item of a menu that has just opened under the pointer.
  void choose(std::string_view item) {
    for (ImVec2 at = ImGui::GetMousePos(); at.y < kHeight; at.y += 8) {
      point({at.x + 20, at.y});
      if (panel.hoveredControl() == item) return clickAt(ImGui::GetMousePos());
    }
    ADD_FAILURE() << "the menu has no " << item;
  }

  void drag(std::string_view control, int pixels) {
    const ImVec2 from = find(control);
    for (int tenth = 0; tenth <= 10; ++tenth)
      point({from.x + static_cast<float>(pixels * tenth) / 10, from.y}, true);
    point({from.x + static_cast<float>(pixels), from.y});
    frame();
  }

  void type(const char* text) {
    ImGui::GetIO().AddInputCharactersUTF8(text);
    frame();
  }

  /// As a host would.
  int play(int frames) {
    int steps = 0;
    for (int count = 0; count < frames; ++count) {
      steps += panel.advance(*world, stepper, 1.0 / 60, [this](float dt) { world->step(dt); });
    }
    return steps;
  }

  std::optional<PanelCamera> camera;  ///< With one, there is a view.
  std::vector<PanelEdit> edits;
  TuningPanel panel{{.onEdit = [this](const PanelEdit& edit) { edits.push_back(edit); }}};
  FixedStepper stepper;
};

}  // namespace keel::conformance
