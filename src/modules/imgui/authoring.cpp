// Adds and removes objects in both worlds, as one entry of the history.
//
// The level is only ever changed through the history, so it can go back by a snapshot. Its objects
// then keep their ids, and so their places in the file.
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "decimals.hpp"
#include "extents.hpp"
#include "math/up.hpp"
#include "model.hpp"
#include "picking.hpp"

namespace keel::detail::panel {
namespace {

constexpr RestoreOptions kKeepingIds{Restore::Portable, false};

Setter restoring(const PhysicsWorld& level) {
  return [snapshot = level.createSnapshot(Restore::Portable)](Stage& stage) -> Result<> {
    if (!snapshot) return snapshot.error();
    const Result<RestoreReport> report = stage.world.restoreSnapshot(*snapshot, kKeepingIds);
    return report ? Result<>() : report.error();
  };
}

// Moves the level's id counters past the simulation's. Stop brings the level's ids into the
// simulation, where one must not be that of something which the game once spawned.
Result<> skipUsedIds(const PhysicsWorld& world, Stage& level) {
  if (world.stateHash() == level.world.stateHash()) return {};
  const Setter back = restoring(level.world);
  const Result<> visited = restoring(world)(level);
  return visited ? back(level) : visited;
}

// Gives each part that has a name one that nothing else has: "crate", "crate 2", "crate 3".
class Namer {
 public:
  void avoid(const PhysicsWorld& world) {
    for (const BodyId id : world.bodies()) taken_.emplace(world.body(id).name());
    for (const JointId id : world.joints()) taken_.insert(world.joint(id).desc().name);
    for (const FieldId id : world.fields()) taken_.insert(world.field(id).desc().name);
  }

  void rename(Parts& parts) {
    const auto renameAll = [this](auto& list) {
      for (auto& part : list) rename(part.desc.name);
    };
    renameAll(parts.bodies);
    renameAll(parts.characters);
    renameAll(parts.joints);
    renameAll(parts.fields);
  }

 private:
  void rename(std::string& name) {
    if (name.empty() || taken_.insert(name).second) return;
    const std::size_t last = name.find_last_not_of("0123456789");
    const bool isNumbered =
        last != std::string::npos && last + 1 < name.size() && name[last] == ' ';
    const std::string stem = isNumbered ? name.substr(0, last) : name;
    int& number = numbers_.try_emplace(stem, 1).first->second;
    while (!taken_.insert(name).second) name = stem + " " + std::to_string(++number);
  }

  std::set<std::string, std::less<>> taken_;
  std::map<std::string, int> numbers_;
};

// Selects the new bodies and fields, or if there are none the new joints.
std::vector<PanelSelection> objectsAmong(const std::vector<PanelEdit>& added) {
  std::vector<PanelSelection> objects;
  objects.reserve(added.size());
  for (const PanelEdit& edit : added) objects.push_back(edit.object);
  const auto isJoint = [](PanelSelection object) { return static_cast<bool>(object.joint); };
  if (!std::ranges::all_of(objects, isJoint)) std::erase_if(objects, isJoint);
  return objects;
}

float roundedUp(float length, float step) {
  return withoutNoise(std::ceil(length / step - 0.001F) * step, 0);
}

// Returns the grid point nearest the middle of the view, raised until a metre's cube fits there.
Vec3 freePlace(PhysicsWorld& world, const std::optional<Projection>& view, float grid) {
  const bool planar = world.options().dimension == Dimension::Two;
  const float meter = world.fromSiLength(1);
  const Vec3 up = *world.options().up;
  Vec3 place;
  if (view) {
    const Ray sight = view->rayThrough(view->center());
    const std::optional<Pick> hit =
        planar ? std::nullopt : pickSurface(world, *view, view->center());
    place = hit ? hit->point
                : view->pointOn(view->center(), {}, planar ? kAxes[2] : up)
                      .value_or(sight.origin + sight.direction * (10 * meter));
  }
  const auto snapped = [grid](float value) { return roundedUp(value - grid / 2, grid); };
  place = {snapped(place.x), snapped(place.y), snapped(place.z)};
  if (!world.capabilities().queries.contains(QueryType::Overlap)) return place;
  constexpr int kMostTries = 40;
  std::vector<OverlapHit> hits;
  for (int tries = 0; tries < kMostTries; ++tries) {
    const Vec3 raised =
        decimalSum(place, up * (roundedUp(meter / 2, grid) * static_cast<float>(tries)));
    world.overlapBox({raised}, Vec3{1, 1, 1} * (0.47F * meter), hits);
    if (hits.empty()) return raised;
  }
  return place;
}

// Returns the move that puts a copy beside the original.
Vec3 besideOf(const Stage& stage, const Chosen& chosen, float grid) {
  const Vec3 across = absolute(nearestAxis(turnFromY(*stage.world.options().up) * kAxes[0]));
  Bounds all;
  for (const PanelSelection key : chosen.objects) {
    const std::optional<Pose> place = placeOf(stage, key);
    if (place && key.body)
      all = merged(all, transformed(extentOf(stage.world, stage.idOf(key.body)), *place));
  }
  const float width = all.empty() ? 0 : 2 * dot(all.halfExtents(), across);
  return across * roundedUp(std::max(width, grid), grid);
}

}  // namespace

Result<> Model::create(PhysicsWorld& world, const std::function<Parts(const Stage&)>& make) {
  Stage simulated = simulation(world);
  std::optional<Stage> kept = level();
  Namer namer;
  namer.avoid(world);
  if (kept) namer.avoid(kept->world);
  const auto namedParts = [&](const Stage& stage) {
    Parts parts = make(stage);
    Namer(namer).rename(parts);
    return parts;
  };

  History::Entry entry;
  Result<Aliases> inLevel = Aliases();
  if (kept) {
    if (Result<> skipped = skipUsedIds(world, *kept); !skipped) return skipped;
    Parts parts = namedParts(*kept);
    inLevel = addParts(*kept, parts);
    if (!inLevel) return inLevel.error();
    rekey(parts, [&](auto key) { return inLevel->idOf(kept->world, key); });
    if (!kept->made.empty())
      entry.inLevel.push_back({{}, removing(std::move(parts)), restoring(kept->world)});
  }

  Parts parts = namedParts(simulated);
  const Result<Aliases> inWorld = addParts(simulated, parts);
  if (!inWorld || simulated.made.empty()) {
    for (const Change& change : entry.inLevel) change.before(*kept);
    return inWorld ? Error{ErrorCode::InvalidState, "Select a body, a joint or a field first."}
                   : inWorld.error();
  }
  inWorld->forEach([&](auto unused, auto id) {
    const auto key = kept ? inLevel->idOf(kept->world, unused) : unused;
    if (key != unused) session.aliases.add(key, id);
  });
  rekey(parts, [&](auto key) {
    const auto id = inWorld->idOf(world, key);
    return id != key ? simulated.keyOf(id) : key;
  });
  entry.inWorld.push_back({{}, removing(parts), adding(simulated, parts)});

  selectAll(objectsAmong(simulated.made));
  remember(simulated, entry);
  session.history.add(std::move(entry), options.undoDepth);
  report(simulated.made, PanelEditCause::Control);
  return {};
}

Result<> Model::addNew(PhysicsWorld& world, const NewObject& object) {
  const Vec3 place = freePlace(world, session.viewport.lastView(), gridIn(world));
  std::vector<BodyId> keys = selectedBodies(world);
  for (BodyId& key : keys) key = session.aliases.keyOf(key);
  std::ranges::reverse(keys);
  return create(world, [&](const Stage& stage) {
    return object.make({stage, place + shiftBetween(world, stage.world), keys});
  });
}

Result<> Model::duplicate(PhysicsWorld& world, const Chosen& chosen) {
  const Vec3 shift = besideOf(simulation(world), chosen, gridIn(world));
  return create(world, [&](const Stage& stage) { return copiesOf(stage, chosen, shift); });
}

Result<> Model::remove(PhysicsWorld& world, const Chosen& chosen) {
  const auto isEmpty = [](const Parts& parts) {
    return parts.bodies.empty() && parts.characters.empty() && parts.colliders.empty() &&
           parts.joints.empty() && parts.fields.empty() && parts.vehicles.empty();
  };
  History::Entry entry;
  const Stage simulated = simulation(world);
  if (const Parts parts = describe(simulated, chosen); !isEmpty(parts))
    entry.inWorld.push_back({{}, adding(simulated, parts), removing(parts)});
  if (const std::optional<Stage> kept = level()) {
    if (Parts parts = describe(*kept, chosen); !isEmpty(parts))
      entry.inLevel.push_back({{}, restoring(kept->world), removing(std::move(parts))});
  }
  if (entry.inWorld.empty() && entry.inLevel.empty())
    return Error{ErrorCode::InvalidState, "Select a body, a joint or a field first."};
  if (!edit(world, std::move(entry))) return Error{ErrorCode::InvalidState, session.error};
  return {};
}

}  // namespace keel::detail::panel

namespace keel {

Result<RigidBody> TuningPanel::add(PhysicsWorld& world, const BodyDesc& desc) {
  const Result<> added = model_->create(world, [&](const detail::panel::Stage& stage) {
    BodyDesc placed = desc;
    placed.position += detail::panel::shiftBetween(world, stage.world);
    for (ColliderDesc& collider : placed.colliders) {  // A handle is for its own world alone.
      collider.material = MaterialId(collider.material);
      for (MaterialRef& material : collider.materials) material = MaterialId(material);
    }
    return detail::panel::partsOf(std::move(placed));
  });
  if (!added) return added.error();
  return world.body(selection().body);
}

Result<> TuningPanel::duplicateSelection(PhysicsWorld& world) {
  return model_->duplicate(world, {model_->selectedKeys()});
}

Result<> TuningPanel::removeSelection(PhysicsWorld& world) {
  return model_->remove(world, {model_->selectedKeys()});
}

}  // namespace keel
