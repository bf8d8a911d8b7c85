#include "modules/net/identities.hpp"

#include <utility>

#include "support/hash.hpp"

namespace keel::net::detail {
namespace {

// Two spawns that are more unlike than this, in metres, are different objects.
constexpr float kMostUnlike = 2;

}  // namespace

void Identities::reset(std::uint64_t frame) {
  world_.bodiesAfter({}, newBodies_);
  world_.collidersAfter({}, newColliders_);
  beforeFrame_ = newest_ = {newBodies_.empty() ? BodyId{} : newBodies_.back(),
                            newColliders_.empty() ? ColliderId{} : newColliders_.back()};
  frame_ = frame;
  bodies_ = {};
  colliders_ = {};
  spawns_.clear();
  unmatched_.clear();
}

// An undone spawn whose frame is still to come may yet claim its own identity, so one that is
// earlier must be much more like it.
float Identities::unlikeness(const Spawn& fresh, const Spawn& undone) const {
  constexpr float kSeconds = 0.1F;  // a velocity counts for as far as it goes in this, up to 1 m
  constexpr float kEachFrame = 0.15F;
  constexpr float kOtherUserData = 0.25F;  // which may be a counter that has shifted as ids do
  const auto [early, late] = std::minmax(fresh.frame, undone.frame);
  if (late - early > tolerance_ || fresh.type != undone.type || fresh.colliders != undone.colliders)
    return kInfinity;
  const float apart =
      world_.toSiLength(length(fresh.position - undone.position)) +
      std::min(kSeconds * world_.toSiLength(length(fresh.velocity - undone.velocity)), 1.0F);
  return apart * (fresh.frame < undone.frame ? 3.0F : 1.0F) +
         kEachFrame * static_cast<float>(std::min<std::uint64_t>(late - early, 3)) +
         (fresh.userData == undone.userData ? 0 : kOtherUserData);
}

// Most spawns come again exactly, and in the same order. Of the rest, those that are most like an
// undone one choose first.
void Identities::match(std::span<Spawn> fresh) {
  const auto take = [](Spawn& spawn, Spawn& undone) {
    spawn.identity = std::exchange(undone.identity, 0);
  };
  auto next = unmatched_.begin();
  for (Spawn& spawn : fresh) {
    const auto same = std::find_if(next, unmatched_.end(), [&](const Spawn& undone) {
      return undone.position == spawn.position && unlikeness(spawn, undone) == 0;
    });
    if (same == unmatched_.end()) continue;
    take(spawn, *same);
    next = same + 1;
  }
  for (const float most : {kMostUnlike / 16, kMostUnlike / 4, kMostUnlike / 2, kMostUnlike}) {
    for (Spawn& spawn : fresh) {
      if (spawn.identity != 0) continue;
      const auto cost = [&](const Spawn& undone) {
        return undone.identity != 0 ? unlikeness(spawn, undone) : kInfinity;
      };
      const auto best = std::ranges::min_element(unmatched_, {}, cost);
      if (cost(*best) <= most) take(spawn, *best);
    }
  }
  std::erase_if(unmatched_, [](const Spawn& undone) { return undone.identity == 0; });
}

// A spawn may be noticed before the frame's step in one simulation, and after it in another.
Vec3 Identities::birthplaceOf(const RigidBodyView& body) const {
  const std::span moved = world_.movedBodies();
  const auto found = std::ranges::lower_bound(moved, body.id(), {}, &MovedBody::body);
  return found != moved.end() && found->body == body.id() ? found->previous.position
                                                          : body.position();
}

void Identities::scan() {
  world_.bodiesAfter(newest_.body, newBodies_);
  for (const BodyId id : newBodies_) {
    const RigidBodyView body = world_.body(id);
    unnamed_.push_back({id, 0, frame_, body.userData(), body.type(), body.colliders().size(),
                        birthplaceOf(body), body.linearVelocity()});
    newest_.body = id;
  }
  world_.collidersAfter(newest_.collider, newColliders_);
  for (const ColliderId id : newColliders_) {
    const RigidBodyView body = world_.collider(id).body();
    const std::span own = body.colliders();
    unnamedColliders_.push_back(
        {id, body.id(),
         static_cast<std::uint64_t>(std::ranges::lower_bound(own, id) - own.begin())});
    newest_.collider = id;
  }
}

void Identities::nameSpawns() {
  scan();
  if (!unnamed_.empty() && !unmatched_.empty()) match(unnamed_);
  for (Spawn& spawn : unnamed_) {
    if (spawn.identity == 0) spawn.identity = ++lastIdentity_;
    bodies_.add(spawn.id, spawn.identity, frame_);
    spawns_.push_back(spawn);
  }
  for (const NewCollider& collider : unnamedColliders_)
    colliders_.add(collider.id, keel::detail::mixed(known(collider.body), collider.place), frame_);
  unnamed_.clear();
  unnamedColliders_.clear();
}

void Identities::endFrame() {
  beforeFrame_ = newest_;
  ++frame_;
}

void Identities::rollBack(std::uint64_t frame, NewestIds newest) {
  const auto undone = std::ranges::lower_bound(spawns_, frame, {}, &Spawn::frame);
  unmatched_.insert(unmatched_.end(), undone, spawns_.end());
  spawns_.erase(undone, spawns_.end());
  bodies_.forgetFrom(frame);
  colliders_.forgetFrom(frame);
  unnamed_.clear();
  unnamedColliders_.clear();
  frame_ = frame;
  beforeFrame_ = newest_ = newest;
}

// The events that end a removed object's pairs come a step after its removal.
void Identities::settle(std::uint64_t confirmed, std::uint64_t reached) {
  constexpr std::uint64_t kLateEvents = 2;
  spawns_.erase(spawns_.begin(), std::ranges::lower_bound(spawns_, confirmed, {}, &Spawn::frame));
  std::erase_if(unmatched_,
                [&](const Spawn& undone) { return undone.frame + tolerance_ < reached; });
  if (confirmed < kLateEvents) return;
  bodies_.settleBefore(confirmed - kLateEvents);
  colliders_.settleBefore(confirmed - kLateEvents);
}

template <class AnId>
std::uint64_t Identities::lookUp(IdentityMap<AnId>& map, AnId id, AnId newestBefore) {
  if (const std::uint64_t identity = map.find(id); identity != 0) return identity;
  if (id <= newestBefore) return id.bits();
  map.add(id, kFleeting, frame_);
  return kFleeting;
}

std::uint64_t Identities::of(BodyId id) { return lookUp(bodies_, id, beforeFrame_.body); }
std::uint64_t Identities::of(ColliderId id) {
  return lookUp(colliders_, id, beforeFrame_.collider);
}

std::uint64_t Identities::known(BodyId id) const {
  const std::uint64_t identity = bodies_.find(id);
  return identity != 0 ? identity : id.bits();
}

}  // namespace keel::net::detail
