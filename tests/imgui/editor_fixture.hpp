// A panel that keeps a level, beside a view of it.
#pragma once

#include <algorithm>

#include "imgui/panel_fixture.hpp"
#include "keel/difference.hpp"

namespace keel::conformance {

class EditorTest : public PanelTest {
 protected:
  /// A 2D view is 20 m across. A 3D one looks down at the origin from 20 m away, in perspective.
  void keep() {
    ASSERT_TRUE(panel.keepLevel(*world, tryCreate(world->options()).value()));
    panel.setPaused(true);
    const float meter = world->fromSiLength(1);
    const float up = world->options().up->y;
    camera = PanelCamera::flat(Vec3{-10, 10 * up} * meter, Vec3{10, -10 * up} * meter);
    if (planar()) return frame(), void();
    const Quat turn = Quat::fromAxisAngle({1, 0, 0}, 0.5F) * Quat::fromAxisAngle({0, 1, 0}, -0.4F);
    float* entry = camera->worldToClip.data();
    for (const Vec3 column : {turn * Vec3{1, 0, 0}, turn * Vec3{0, 1, 0}, turn * Vec3{0, 0, 1},
                              Vec3{0, 0, -20 * meter}}) {
      for (const float value : {2 * column.x, 2 * column.y, 0.0F, -column.z}) *entry++ = value;
    }
    camera->worldToClip[14] = 0.1F;  // Reversed depth, with no far plane.
    frame();
  }

  void TearDown() override {
    panel.clear();
    PanelTest::TearDown();
  }

  ImVec2 pixelOf(Vec3 at) const {
    const auto row = [&](std::size_t index) {
      const auto& m = camera->worldToClip;
      return m[index] * at.x + m[4 + index] * at.y + m[8 + index] * at.z + m[12 + index];
    };
    return {kWidth + kViewSize / 2 * (1 + row(0) / row(3)), kViewSize / 2 * (1 - row(1) / row(3))};
  }

  /// Returns the point on a line from `start` at which the pointer is most surely on a grip.
  Vec3 findGrip(std::string_view label, Vec3 start, Vec3 direction) {
    std::vector<Vec3> found;
    for (int step = 0; step < 100; ++step) {
      const Vec3 at = start + direction * world->fromSiLength(0.05F * static_cast<float>(step));
      point(pixelOf(at));
      if (panel.hoveredControl() == label) found.push_back(at);
    }
    EXPECT_FALSE(found.empty()) << "the view has no " << label;
    return found.empty() ? start : found[found.size() / 2];
  }

  /// Holds the button, and takes the pointer along a straight line.
  void hold(Vec3 from, Vec3 to) {
    point(pixelOf(from));
    for (int tenth = 0; tenth <= 10; ++tenth)
      point(pixelOf(lerp(from, to, static_cast<float>(tenth) / 10)), true);
  }

  void dragBetween(Vec3 from, Vec3 to) {
    hold(from, to);
    point(pixelOf(to));
    frame();
  }

  void useTool(char key) {
    point(pixelOf({}));
    press(key);
  }

  void addFromMenu(std::string_view item) {
    click("Add...");
    choose(item);
  }

  Snapshot level() const { return *panel.level()->createSnapshot(); }

  /// Lists how two states differ, apart from their id counters.
  static std::string differences(const Snapshot& a, const Snapshot& b) {
    std::string all;
    for (const Difference& each : listDifferences(a, b, {1e-6F})) all += toString(each) + "\n";
    return all;
  }

  /// One pixel is about 0.035 m, and ImGui rounds the pointer's place down to one.
  static constexpr float kPixel = 0.08F;
};

}  // namespace keel::conformance
