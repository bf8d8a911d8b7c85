#include "strokes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "picking.hpp"

namespace keel::detail::panel {
namespace {

constexpr float kKnobRadius = 5;
constexpr float kLineWidth = 2;

// Returns a regular polygon about a pixel, whose first corner is at `arm` from it.
Stroke knob(Vec3 pixel, Vec3 arm, int corners, Color color) {
  Stroke stroke{{}, color};
  for (int corner = 0; corner < corners; ++corner) {
    const float angle = 2 * kPi * static_cast<float>(corner) / static_cast<float>(corners);
    stroke.pixels.push_back(pixel + Quat::fromAngle(angle) * arm);
  }
  return stroke;
}

Stroke ringOf(const Grip& grip, const Projection& view) {
  constexpr int kSegments = 48;
  Stroke ring{{}, grip.color, kLineWidth};
  for (int at = 0; at <= kSegments; ++at) {
    const Quat turn = Quat::fromAxisAngle(grip.axis, 2 * kPi * static_cast<float>(at) / kSegments);
    if (const auto pixel = view.pixelOf(grip.center + turn * (grip.at - grip.center)))
      ring.pixels.push_back(*pixel);
  }
  return ring;
}

float distanceTo(const Stroke& stroke, Vec3 pixel) {
  float least = kInfinity;
  for (std::size_t at = 1; at < stroke.pixels.size(); ++at) {
    const Vec3 from = stroke.pixels[at - 1];
    const Vec3 span = stroke.pixels[at] - from;
    const float share = span == Vec3{} ? 0 : dot(pixel - from, span) / lengthSquared(span);
    least = std::min(least, length(from + span * std::clamp(share, 0.0F, 1.0F) - pixel));
  }
  return least;
}

}  // namespace

std::vector<Stroke> strokesOf(const Grip& grip, const Projection& view) {
  const std::optional<Vec3> center = view.pixelOf(grip.center);
  const std::optional<Vec3> at = view.pixelOf(grip.at);
  if (!center || !at) return {};
  const float facing = std::abs(dot(view.rayThrough(*at).direction, grip.axis));
  if (grip.motion == Grip::Motion::Along ? facing > 0.99F : facing < 0.1F) return {};
  const Stroke stem{{*center, *at}, grip.color, grip.look == Grip::Look::Arrow ? kLineWidth : 1};
  switch (grip.look) {
    case Grip::Look::Dot: break;
    case Grip::Look::Square: return {stem, knob(*at, {kKnobRadius, kKnobRadius}, 4, grip.color)};
    case Grip::Look::Arrow:
      return {stem, knob(*at, normalized(*at - *center) * (1.6F * kKnobRadius), 3, grip.color)};
    case Grip::Look::Ring: return {ringOf(grip, view)};
  }
  return {knob(*at, {kKnobRadius}, 12, grip.color)};
}

const Grip* gripAt(std::span<const Grip> grips, const Projection& view, Vec3 pixel) {
  const Grip* found = nullptr;
  float best = kInfinity;
  const auto consider = [&](const Grip& grip, float distance, float handicap) {
    if (distance > kPickRadius || distance + handicap >= best) return;
    best = distance + handicap;
    found = &grip;
  };
  for (const Grip& grip : grips) {
    const std::vector<Stroke> strokes = strokesOf(grip, view);
    if (strokes.empty()) continue;
    if (grip.look != Grip::Look::Ring) consider(grip, length(*view.pixelOf(grip.at) - pixel), 0);
    if (grip.look == Grip::Look::Ring || grip.look == Grip::Look::Arrow)
      consider(grip, distanceTo(strokes.front(), pixel), kPickRadius);
  }
  return found;
}

void markObjects(const Stage& stage, const Projection& view,
                 std::span<const PanelSelection> selection, std::vector<Stroke>& strokes) {
  const DebugPalette palette;
  const auto mark = [&](PanelSelection object, Color color) {
    const std::optional<Pose> place = placeOf(stage, object);
    if (const auto pixel = place ? view.pixelOf(place->position) : std::nullopt)
      strokes.push_back(knob(*pixel, {kKnobRadius}, 4, color));
  };
  for (const FieldId id : stage.world.fields()) mark({.field = id}, palette.field);
  std::set<BodyId> outlined;
  for (const PanelSelection& object : selection) {
    if (!object.body) mark(object, palette.highlight);
    if (object.body && &object != selection.data()) outlined.insert(object.body);
  }
  if (outlined.empty()) return;

  // A host's index buffer may be of 16 bits, and a mesh has more lines than anyone could tell
  // apart.
  constexpr std::size_t kMostStrokes = 4000;
  debugDraw(stage.world,
            [&](const DebugLine& line) {
              if (strokes.size() >= kMostStrokes || !outlined.contains(line.body)) return;
              const std::optional<Vec3> from = view.pixelOf(line.from);
              const std::optional<Vec3> to = view.pixelOf(line.to);
              if (from && to) strokes.push_back({{*from, *to}, palette.highlight, 1});
            },
            {.layers = {DebugLayer::Shapes, DebugLayer::Sensors, DebugLayer::Characters}});
}

}  // namespace keel::detail::panel
