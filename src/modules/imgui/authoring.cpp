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
#include "stillness.hpp"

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

// Returns the grid point nearest the middle of the view, raised until a metre's cube fits there in
// both worlds.
Vec3 freePlace(PhysicsWorld& world, const PhysicsWorld& level,
               const std::optional<Projection>& view, float grid) {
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
    const auto isFree = [&](const PhysicsWorld& each) {
      const Vec3 center = raised + shiftBetween(world.origin(), each.origin());
      return each.overlapBox({center}, Vec3{1, 1, 1} * (0.47F * meter), hits) && hits.empty();
    };
    if (isFree(world) && isFree(level)) return raised;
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

// Returns the level's copies, as they are to stand in the simulation.
Parts placedAsSimulated(const Stage& simulated, const Stage& level, Parts copies, Vec3 by) {
  shift(copies, shiftBetween(level.world.origin(), simulated.world.origin()));
  const auto place = [&](auto& part) {
    const RigidBody original = simulated.find<BodyDesc>(part.key);
    if (!original.valid()) return;
    part.desc.position = decimalSum(original.position(), by);
    if constexpr (requires { part.desc.rotation; }) part.desc.rotation = original.rotation();
  };
  std::ranges::for_each(copies.bodies, place);
  std::ranges::for_each(copies.characters, place);
  return copies;
}

Result<Aliases> addAndRekey(const Model& model, Stage& stage, Parts& parts) {
  const std::optional<Stillness> still =
      model.isAuthored(stage.world) ? std::optional<Stillness>(stage.world) : std::nullopt;
  Result<Aliases> added = addParts(stage, parts);
  if (still) still->restore({});
  if (added) rekey(parts, [&](auto key) { return added->idOf(stage.world, key); });
  return added;
}

Error nothingChosen() {
  return {ErrorCode::InvalidState, "Select a body, a joint or a field first."};
}

}  // namespace

Result<PanelSelection> Model::create(PhysicsWorld& world, Parts simulated, Parts authored) {
  if (simulated.empty()) return nothingChosen();
  Stage inWorld = simulation(world);
  std::optional<Stage> inLevel = level();
  Namer namer;
  namer.avoid(world);
  if (inLevel) namer.avoid(inLevel->world);
  Namer(namer).rename(simulated);
  namer.rename(authored);

  History::Entry entry;
  Result<Aliases> keys = Aliases();
  if (!authored.empty()) {
    if (const Result<> skipped = skipUsedIds(world, *inLevel); !skipped) return skipped.error();
    keys = addAndRekey(*this, *inLevel, authored);
    if (!keys) return keys.error();
  }
  if (inLevel && !inLevel->made.empty()) {
    entry.inLevel.push_back({{}, removing(authored), adding(*inLevel, authored)});
    entry.levelAfter = restoring(inLevel->world);
  }

  const Result<Aliases> ids = addAndRekey(*this, inWorld, simulated);
  if (!ids || inWorld.made.empty()) {
    for (const Change& change : entry.inLevel) change.before(*inLevel);
    return ids ? nothingChosen() : ids.error();
  }
  ids->forEach([&](auto unused, auto id) {
    const auto key = inLevel ? keys->idOf(inLevel->world, unused) : unused;
    if (key != unused) session.aliases.add(key, id);
  });
  rekey(simulated, [&](auto id) { return inWorld.keyOf(id); });
  entry.inWorld.push_back({{}, removing(simulated), adding(inWorld, simulated)});

  const std::vector<PanelSelection> objects = objectsAmong(inWorld.made);
  selectAll(objects);
  remember(inWorld, entry);
  session.history.add(std::move(entry), options.undoDepth);
  report(inWorld.made, PanelEditCause::Control);
  return objects.front();
}

Result<> Model::addNew(PhysicsWorld& world, const NewObject& object) {
  const std::optional<Stage> kept = level();
  const Vec3 place =
      freePlace(world, kept ? kept->world : world, session.viewport.lastView(), gridIn(world));
  std::vector<BodyId> keys = selectedBodies(world);
  for (BodyId& key : keys) key = session.aliases.keyOf(key);
  std::ranges::reverse(keys);
  const auto partsIn = [&](const Stage& stage) {
    return object.make({stage, place + shiftBetween(world.origin(), stage.world.origin()), keys});
  };
  const Result<PanelSelection> made =
      create(world, partsIn(simulation(world)), kept ? partsIn(*kept) : Parts{});
  return made ? Result<>() : made.error();
}

// The two worlds must get the same objects, or their new ids would not match. So the copies are of
// the level's objects, unless one that was chosen is the game's own.
Result<> Model::duplicate(PhysicsWorld& world, const Chosen& chosen) {
  const Stage simulated = simulation(world);
  const std::optional<Stage> kept = level();
  const Vec3 by = besideOf(simulated, chosen, gridIn(world));
  const auto isInLevel = [&kept](PanelSelection key) { return exists(kept->world, key); };
  Parts authored = kept && std::ranges::all_of(chosen.objects, isInLevel)
                       ? copiesOf(*kept, chosen, by)
                       : Parts{};
  std::erase_if(authored.joints, [&](const auto& joint) {
    const auto isGone = [&](BodyId key) {
      return key && !simulated.find<BodyDesc>(key).valid() &&
             std::ranges::count(chosen.objects, PanelSelection{key}) == 0;
    };
    return isGone(joint.desc.bodyA) || isGone(joint.desc.bodyB);
  });
  const Parts copies = authored.empty() ? copiesOf(simulated, chosen, by)
                                        : placedAsSimulated(simulated, *kept, authored, by);
  const Result<PanelSelection> made = create(world, copies, std::move(authored));
  return made ? Result<>() : made.error();
}

Result<> Model::remove(PhysicsWorld& world, const Chosen& chosen) {
  History::Entry entry;
  const auto plan = [&chosen](const Stage& stage, std::vector<Change>& changes) {
    if (const Parts parts = describe(stage, chosen); !parts.empty())
      changes.push_back({{}, adding(stage, parts), removing(parts)});
  };
  plan(simulation(world), entry.inWorld);
  if (const std::optional<Stage> kept = level()) plan(*kept, entry.inLevel);
  if (!entry.inLevel.empty()) entry.levelBefore = restoring(*session.level);
  if (entry.inWorld.empty() && entry.inLevel.empty()) return nothingChosen();
  if (!edit(world, std::move(entry))) return Error{ErrorCode::InvalidState, session.error};
  return {};
}

}  // namespace keel::detail::panel

namespace keel {

Result<RigidBody> TuningPanel::add(PhysicsWorld& world, const BodyDesc& desc) {
  namespace panel = detail::panel;
  BodyDesc plain = desc;
  for (ColliderDesc& collider : plain.colliders) {  // A handle is for its own world alone.
    collider.material = MaterialId(collider.material);
    for (MaterialRef& material : collider.materials) material = MaterialId(material);
  }
  const panel::Parts simulated = panel::partsOf(std::move(plain));
  panel::Parts authored = level() != nullptr ? simulated : panel::Parts{};
  if (level() != nullptr) shift(authored, panel::shiftBetween(world.origin(), level()->origin()));
  const Result<PanelSelection> added = model_->create(world, simulated, std::move(authored));
  if (!added) return added.error();
  return world.body(added->body);
}

Result<> TuningPanel::duplicateSelection(PhysicsWorld& world) {
  return model_->duplicate(world, {model_->selectedKeys()});
}

Result<> TuningPanel::removeSelection(PhysicsWorld& world) {
  return model_->remove(world, {model_->selectedKeys()});
}

}  // namespace keel
