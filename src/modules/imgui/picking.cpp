#include "picking.hpp"

#include <algorithm>

#include "grips.hpp"
#include "math/bounds.hpp"

namespace keel::detail::panel {
namespace {

// Calls `visit(Pick, pixel)` for each of the objects that has a place in front of the camera.
template <class Tag, class F>
void forEachPlaced(const Stage& stage, const Projection& view, const std::vector<Id<Tag>>& ids,
                   const F& visit) {
  for (const Id<Tag> id : ids) {
    const PanelSelection object = stage.editOf(id, {}).object;
    const std::optional<Pose> place = placeOf(stage, object);
    if (const std::optional<Vec3> pixel = place ? view.pixelOf(place->position) : std::nullopt)
      visit(Pick{object, place->position}, *pixel);
  }
}

}  // namespace

std::optional<Pick> pickSurface(PhysicsWorld& world, const Projection& view, Vec3 pixel) {
  const bool planar = world.options().dimension == Dimension::Two;
  if (!world.capabilities().queries.contains(planar ? QueryType::Overlap : QueryType::Raycast))
    return {};
  const std::optional<Vec3> point = view.pointOn(pixel, {}, {0, 0, 1});
  std::vector<OverlapHit> hits;
  for (const bool sensors : {false, true}) {
    const QueryFilter filter{.includeSensors = sensors};
    if (!planar) {
      if (const std::optional<CastHit> hit = world.raycast(view.rayThrough(pixel), filter))
        return Pick{{hit->target.body}, hit->point};
    } else if (point) {
      const float slack = std::max(3 * view.pixelSizeAt(*point), world.fromSiLength(0.01F));
      world.overlapSphere(*point, slack, hits, filter);
      if (!hits.empty()) return Pick{{hits.back().target.body}, *point};
    }
  }
  return {};
}

std::optional<Pick> pick(const Stage& stage, const Projection& view, Vec3 pixel) {
  std::optional<Pick> found;
  float nearest = kPickRadius;
  const auto consider = [&](const Pick& each, Vec3 at) {
    if (length(at - pixel) < nearest) found = each;
    nearest = std::min(nearest, length(at - pixel));
  };
  forEachPlaced(stage, view, stage.world.joints(), consider);
  forEachPlaced(stage, view, stage.world.fields(), consider);
  if (!found) found = pickSurface(stage.world, view, pixel);
  if (!found) forEachPlaced(stage, view, stage.world.bodies(), consider);
  return found;
}

std::vector<PanelSelection> pickWithin(const Stage& stage, const Projection& view, Vec3 a, Vec3 b) {
  const Bounds box{lesser(a, b), greater(a, b)};
  std::vector<PanelSelection> found;
  const auto consider = [&](const Pick& each, Vec3 at) {
    if (contains(box, {at, at})) found.push_back(each.object);
  };
  forEachPlaced(stage, view, stage.world.bodies(), consider);
  forEachPlaced(stage, view, stage.world.fields(), consider);
  return found;
}

}  // namespace keel::detail::panel
