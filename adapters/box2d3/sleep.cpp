#include "box2d3/sleep.hpp"

#include <algorithm>

#include "box2d3/locks.hpp"

namespace keel::box2d3 {
namespace {

// A restless island is searched again at once when its last body can fall asleep, and otherwise
// after this many steps.
constexpr std::uint8_t kStepsBetweenSearches = 15;

bool isMoving(b2BodyId body) {
  return b2Body_GetLinearVelocity(body) != b2Vec2{} || b2Body_GetAngularVelocity(body) != 0;
}

}  // namespace

void Sleep::wake(BodySlot& body) {
  b2Body_SetAwake(body.body, true);
  body.asleep = body.staleContacts = false;
  body.restSeconds = 0;
}

void Sleep::stop(BodySlot& body) {
  b2Body_SetLinearVelocity(body.body, {});
  b2Body_SetAngularVelocity(body.body, 0);
  body.asleep = true;
  noteEdit(body);
}

void Sleep::noteEdit(BodySlot& body) {
  if (body.asleep && !std::exchange(body.staleContacts, true)) edited_.push_back(slotOf(body.id));
}

void Sleep::noteEditAround(BodySlot& body) {
  noteEdit(body);
  noteEditOfContacts(body.body);
  state_.forEachTileBody(slotOf(body.id), [this](b2BodyId tiles) { noteEditOfContacts(tiles); });
}

void Sleep::noteEditOfContacts(b2BodyId body) {
  for (const b2ContactData& contact : state_.contactsOf(body)) {
    for (const b2ShapeId shape : {contact.shapeIdA, contact.shapeIdB})
      noteEdit(state_.bodies[state_.pieceOf(shape).body]);
  }
}

// Box2D's islands go on through kinematic bodies, but not through static ones.
template <class Reach>
bool Sleep::reachNeighbours(const BodySlot& body, Reach reach) {
  const auto passes = [&](std::uint32_t other) {
    return other == kUnlisted || state_.bodies[other].type == b2_staticBody || reach(other);
  };
  const auto touching = [&](const b2ContactData& contact) {
    return passes(state_.pieceOf(contact.shapeIdA).body) &&
           passes(state_.pieceOf(contact.shapeIdB).body);
  };
  const auto joined = [&](b2JointId joint) {
    return passes(toSlot(b2Body_GetUserData(b2Joint_GetBodyA(joint)))) &&
           passes(toSlot(b2Body_GetUserData(b2Joint_GetBodyB(joint))));
  };
  return std::ranges::all_of(state_.contactsOf(body.body), touching) &&
         std::ranges::all_of(state_.jointsOf(body.body), joined);
}

void Sleep::makeRoom(const Capacity& capacity) {
  planar::reserveEach(planar::movableBodiesOf(capacity), edited_, frozen_, seeds_, island_,
                      marked_);
}

void Sleep::shrinkToFit() {
  edited_.shrink_to_fit();
  planar::releaseEach(frozen_, seeds_, island_, marked_);
}

void Sleep::beginStep() {
  for (const std::uint32_t index : edited_) {
    const BodySlot* body = state_.bodies.findAt(index);
    if (body != nullptr && body->staleContacts) resolveEditedIsland(index);
  }
  edited_.clear();
  clearMarks();
}

// Whether something awake may push or pull the body in this step, which a frozen body would not
// feel.
bool Sleep::isDisturbed(const BodySlot& body) {
  for (const b2JointId joint : state_.jointsOf(body.body)) {
    for (const b2BodyId end : {b2Joint_GetBodyA(joint), b2Joint_GetBodyB(joint)}) {
      if (b2Body_GetType(end) != b2_staticBody &&
          !state_.bodies[toSlot(b2Body_GetUserData(end))].asleep)
        return true;
    }
  }

  struct Search {
    const State& state;
    bool found{};
  } search{state_};
  const auto onShape = [](b2ShapeId shape, void* context) {
    auto& self = *static_cast<Search*>(context);
    self.found = self.found || isMoving(self.state.bodies[self.state.pieceOf(shape).body].body);
    return !self.found;
  };
  b2World_OverlapAABB(state_.world.id(), b2Body_ComputeAABB(body.body), kAllShapes, onShape,
                      &search);
  return search.found;
}

// Takes the sleepers that are connected to `seed`, and freezes them or leaves them to Box2D.
void Sleep::resolveEditedIsland(std::uint32_t seed) {
  bool touchesAwake = false;
  const auto neighbours = [&](const BodySlot& body, auto reach) {
    return reachNeighbours(body, [&](std::uint32_t other) {
      if (!reach(other)) touchesAwake = true;
      return true;
    });
  };
  const auto asleep = [](const BodySlot& body) { return body.asleep; };
  planar::gatherRestingIsland(state_.bodies, seed, island_, asleep, neighbours);
  marked_.insert(marked_.end(), island_.begin(), island_.end());
  for (const std::uint32_t member : island_) state_.bodies[member].staleContacts = false;

  const auto disturbed = [this](std::uint32_t member) {
    return isDisturbed(state_.bodies[member]);
  };
  if (std::ranges::any_of(island_, disturbed)) {
    if (!touchesAwake) sleepIsland();
    return;
  }
  for (const std::uint32_t member : island_) {
    BodySlot& body = state_.bodies[member];
    body.frozen = true;
    applyMass(body);
    b2Body_SetAwake(body.body, true);
    frozen_.push_back(member);
  }
}

void Sleep::sleepIsland() {
  for (const std::uint32_t member : island_) {
    BodySlot& body = state_.bodies[member];
    b2Body_SetAwake(body.body, false);
    body.asleep = true;
    contacts_.noteAsleep(body);
  }
}

void Sleep::clearMarks() {
  for (const std::uint32_t index : marked_) state_.bodies[index].mark = IslandMark::Unseen;
  marked_.clear();
}

bool Sleep::canFallAsleep(const BodySlot& body) const {
  if (body.type == b2_kinematicBody) return !isMoving(body.body);
  return body.frozen || planar::hasRested(state_.settings, body.restSeconds, state_.dt);
}

void Sleep::noteMotion(BodySlot& body, const BodyMotion& motion) {
  if (std::exchange(body.asleep, false)) body.restSeconds = body.stepsUntilSearch = 0;
  const bool resting = body.canSleep && planar::isSlow(state_.settings, motion.linearVelocity,
                                                       motion.angularVelocity.z);
  body.restSeconds = resting ? body.restSeconds + state_.dt : 0;
  if (!canFallAsleep(body)) {
    body.stepsUntilSearch = 0;
  } else if (body.stepsUntilSearch > 0) {
    --body.stepsUntilSearch;
  } else {
    seeds_.push_back(slotOf(body.id));
  }
}

void Sleep::endStep(std::span<BodyMotion> moved) {
  const auto ready = [this](const BodySlot& body) { return canFallAsleep(body); };
  const auto neighbours = [this](const BodySlot& body, auto reach) {
    return reachNeighbours(body, reach);
  };
  for (const std::uint32_t seed : seeds_) {
    const bool rests = planar::gatherRestingIsland(state_.bodies, seed, island_, ready, neighbours);
    marked_.insert(marked_.end(), island_.begin(), island_.end());
    if (rests) sleepIsland();
    for (const std::uint32_t member : island_) {
      BodySlot& body = state_.bodies[member];
      body.stepsUntilSearch = kStepsBetweenSearches;
      BodyMotion& motion = moved[body.movedIndex];
      if (rests) motion = {body.id, motion.pose, {}, {}, body.type == b2_dynamicBody};
    }
  }
  seeds_.clear();
  clearMarks();
  if (frozen_.empty()) return;

  for (const std::uint32_t index : frozen_)
    state_.bodies[index].frozen = state_.bodies[index].asleep;
  contacts_.dropFrozen();
  for (const std::uint32_t index : frozen_) {
    state_.bodies[index].frozen = false;
    applyMass(state_.bodies[index]);
  }
  frozen_.clear();
}

}  // namespace keel::box2d3
