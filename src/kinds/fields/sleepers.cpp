#include "kinds/fields/sleepers.hpp"

#include <algorithm>

#include "contacts/sleep.hpp"
#include "kinds/fields/load.hpp"

namespace keel::detail {
namespace {

struct SleeperBuffers {
  SleeperIndex index;
  Vector<BodyId> pushed;
};

// Collects sleepers that pass `isPushed(BodyId, bool changed)`, and wakes them in order of id.
template <class Test>
class SleeperSearch {
 public:
  SleeperSearch(World& world, Test isPushed)
      : world_(world),
        buffers_(world.scratch.otherKinds.edit<SleeperBuffers>()),
        isPushed_(isPushed) {
    buffers_.pushed.clear();
    for (const ActiveBody& entry : world.state.active) {
      if (entry.id && !entry.awake) test(entry.id, true);
    }
  }

  void test(BodyId id, bool changed) {
    const BodyRecord& body = world_.state.bodies[id];
    if (body.asleep && body.settings->enabled && isPushed_(id, changed))
      buffers_.pushed.push_back(id);
  }

  // Tests the sleepers in each region, in metres, that `matters`.
  template <class F>
  void testRegions(F matters) {
    buffers_.index.update(world_);
    buffers_.index.forEachIn(matters, [this](BodyId id) { test(id, false); });
  }

  void wake() {
    sortUnique(buffers_.pushed);
    for (const BodyId body : buffers_.pushed) wakeBody(world_, body);
  }

 private:
  World& world_;
  SleeperBuffers& buffers_;
  Test isPushed_;
};

bool isSampled(const FieldDesc* field) {
  return field != nullptr && field->enabled && !isWater(*field);
}

}  // namespace

void wakeForChange(World& world, const FieldDesc* before, const FieldDesc* after) {
  if (world.state.sleepers == 0 || (!isSampled(before) && !isSampled(after))) return;
  const auto forceOn = [&world](BodyId body, const FieldDesc* field) {
    FieldLoad load(world, body);
    return isSampled(field) && load.add(*field) ? load.force(limits::kMinStep) : Vec3{};
  };
  SleeperSearch search(world, [&](BodyId body, bool /*changed*/) {
    const Vec3 force = forceOn(body, after);
    return (force != Vec3{} && after->wakesSleepers) || force != forceOn(body, before);
  });

  const auto reachOf = [&world](const FieldDesc* field) {
    constexpr Vec3 kFar{kInfinity, kInfinity, kInfinity};
    if (!isSampled(field)) return Bounds{};
    if (!field->volume) return Bounds{-kFar, kFar};
    const Bounds bounds = boundsOf(*field->volume, world.dimension);
    return Bounds{bounds.low * world.si.length, bounds.high * world.si.length};
  };
  search.testRegions([old = reachOf(before), now = reachOf(after)](const Bounds& region) {
    return overlaps(old, region) || overlaps(now, region);
  });
  search.wake();
}

// A sleeper stays where it is, so unless it has changed, few fields need look at it again.
void wakePushedSleepers(World& world, FieldIndex& fields) {
  const State& state = world.state;
  SleeperSearch search(world, [&](BodyId id, bool changed) {
    const BodyRecord& body = state.bodies[id];
    const Vec3 center = gameCenterOf(body, state.motionOf(body), world.si);
    return std::ranges::any_of(fields.at(center * world.si.length), [&](FieldId fieldId) {
      const FieldDesc& field = *Fields::table(state)[fieldId].desc;
      return (changed ? field.wakesSleepers : looksAtAllSleepers(field)) &&
             FieldLoad(world, id).add(field);
    });
  });
  for (const ColliderId id : state.edited) {
    if (const ColliderRecord* collider = state.colliders.find(id))
      search.test(collider->body, true);
  }
  if (fields.anyLooksAtAllSleepers())
    search.testRegions(
        [&fields](const Bounds& region) { return fields.looksAtSleepersIn(region); });
  search.wake();
}

}  // namespace keel::detail
