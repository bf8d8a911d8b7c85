// Samples the force fields in a step, and adds their sum to each body's command.
#include <algorithm>

#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/fields/buoyancy.hpp"
#include "kinds/fields/index.hpp"
#include "kinds/fields/kind.hpp"
#include "kinds/fields/load.hpp"
#include "kinds/fields/sleepers.hpp"

namespace keel::detail {
namespace {

// A body's centre of mass, in metres.
struct Center {
  BodyId body;
  Vec3 point;
};

struct FieldBuffers {
  Vector<Center> centers;
};

void pushAwakeBody(World& world, BodyId body, std::span<const FieldId> fields) {
  FieldLoad load(world, body);
  const Table<FieldRecord>& table = Fields::table(world.state);
  bool keptAwake = false;
  for (const FieldId id : fields) {
    const FieldDesc& field = *table[id].desc;
    const bool pushes = load.add(field);
    keptAwake = keptAwake || (pushes && field.wakesSleepers) || load.isInLull(field);
  }
  const Vec3 force = load.force(world.state.lastDt);
  if (force != Vec3{}) commandFor(world.state, body).force += force;
  if (keptAwake) wakeBody(world, body);
}

// Bodies that were made together are mostly near each other, so they are looked up in runs.
void pushAwakeBodies(World& world, FieldIndex& fields, FieldBuffers& buffers) {
  constexpr std::size_t kRunLength = 16;
  const State& state = world.state;
  Vector<Center>& centers = buffers.centers;
  centers.clear();
  for (const ActiveBody& entry : state.active) {
    if (!entry.id || !entry.awake || entry.type != BodyType::Dynamic) continue;
    const Vec3 center = entry.offCenter
                            ? gameCenterOf(state.bodies[entry.id], entry.motion, world.si)
                            : entry.motion.gamePosition;
    centers.push_back({entry.id, center * world.si.length});
  }
  if (!std::ranges::is_sorted(centers, {}, &Center::body))
    std::ranges::sort(centers, {}, &Center::body);

  for (std::span<const Center> left = centers; !left.empty();) {
    const std::span<const Center> run = left.first(std::min(kRunLength, left.size()));
    left = left.subspan(run.size());
    Bounds bounds;
    for (const Center& each : run) bounds = merged(bounds, each.point);
    fields.expectPointsIn(bounds);
    for (const Center& each : run) {
      const Vector<FieldId>& found = fields.at(each.point);
      if (!found.empty()) pushAwakeBody(world, each.body, found);
    }
  }
}

// The index must be up to date.
bool involvesWater(World& world) {
  return !wetBodiesOf(world.state).empty() ||
         (Fields::table(world.state).size() > 0 && fieldIndexOf(world).anyWater());
}

}  // namespace

void Fields::addForces(World& world) {
  State& state = world.state;
  forgetBuoyancy(world);
  if (table(state).size() == 0 && wetBodiesOf(state).empty()) return;
  FieldBuffers& buffers = world.scratch.otherKinds.edit<FieldBuffers>();
  FieldIndex& fields = fieldIndexOf(world);
  fields.update(world);
  const bool water = involvesWater(world);
  if (state.sleepers > 0 && water) wakeStirredBodies(world);
  if (state.sleepers > 0 && fields.anyWakes()) wakePushedSleepers(world, fields);
  pushAwakeBodies(world, fields, buffers);
  if (water) addBuoyancy(world);
  state.commands.compact();
}

void Fields::afterSolve(World& world) {
  if (involvesWater(world)) collectWaterEvents(world);
}

}  // namespace keel::detail
