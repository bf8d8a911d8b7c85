#include "past/past_space.hpp"

#include <algorithm>
#include <utility>

#include "core/solver_link.hpp"
#include "proximity/shape_hits.hpp"
#include "schema/same_bits.hpp"
#include "shapes/piece.hpp"

namespace keel::detail {

// A capsule that holds all that a query can touch.
struct QueryReach {
  Vec3 start{}, direction{};
  float distance{}, radius{};

  bool meets(Vec3 center, float reach) const {
    const Vec3 arm = center - start;
    const float along = std::clamp(dot(arm, direction), 0.0F, distance);
    const float most = (radius + reach) * 1.001F + 1e-5F * along + 0.01F;
    return lengthSquared(arm - direction * along) <= most * most;
  }
};

namespace {

float radiusOf(const SolverShape& shape) {
  const Bounds bounds = Piece(shape).bounds();
  return length(greater(-bounds.low, bounds.high));
}

QueryReach reachOf(Vec3 point) { return {point}; }
QueryReach reachOf(const SolverRay& ray) { return {ray.origin, ray.direction, ray.maxDistance}; }
QueryReach reachOf(const SolverShapeCast& cast) {
  return {cast.pose.position, cast.direction, cast.maxDistance, radiusOf(cast.shape)};
}
QueryReach reachOf(const SolverOverlap& overlap) {
  return {overlap.pose.position, {}, 0, radiusOf(overlap.shape) + overlap.margin};
}

// Passes on the hits of the colliders that `Test` picks, moved by `back` if there is one.
template <class Test>
class RelayedSink final : public HitSink {
 public:
  RelayedSink(HitSink& sink, Test test, const Pose* back) : sink_(sink), test_(test), back_(back) {}

  bool accepts(ColliderId collider) override { return test_(collider); }

  float add(const SolverHit& hit) override {
    if (back_ == nullptr) return sink_.add(hit);
    SolverHit moved = hit;
    moved.point = *back_ * hit.point;
    moved.normal = back_->rotation * hit.normal;
    moved.surfaceNormal = back_->rotation * hit.surfaceNormal;
    return sink_.add(moved);
  }

 private:
  HitSink& sink_;
  Test test_;
  const Pose* back_;
};

}  // namespace

void PastSpace::blend(const State* after, float alpha, float metersPerLength) {
  const auto shiftOf = [&](const State& state) {
    const auto axis = [metersPerLength](double then, double now) {
      return static_cast<float>((then - now) * metersPerLength);
    };
    const Origin& now = present_->origin;
    return Vec3{axis(state.origin.x, now.x), axis(state.origin.y, now.y),
                axis(state.origin.z, now.z)};
  };
  shiftBefore_ = shiftOf(*before_);
  if (after == nullptr || alpha == 0) return;
  after_ = after;
  alpha_ = alpha;
  shiftAfter_ = shiftOf(*after);
}

// A body that went further than its speed explains was teleported, and never was in between.
Pose PastSpace::poseOf(const BodyRecord& body) const {
  constexpr float kJump = 0.5F;  // metres
  const Motion& first = before_->motionOf(body);
  const Pose from{first.pose.position + shiftBefore_, normalized(first.pose.rotation)};
  const BodyRecord* later = after_ != nullptr ? after_->bodies.find(body.id) : nullptr;
  if (later == nullptr) return from;
  const Motion& second = after_->motionOf(*later);
  const Pose to{second.pose.position + shiftAfter_, normalized(second.pose.rotation)};
  if (from == to) return from;
  const float speed = std::max(length(first.linear), length(second.linear));
  if (length(to.position - from.position) >
      kJump + 2 * speed * static_cast<float>(after_->time - before_->time))
    return alpha_ < 0.5F ? from : to;
  return interpolate(from, to, alpha_);
}

// A hit box that the game animates is moved on its body, from step to step.
Pose PastSpace::poseOf(const ColliderRecord& collider) const {
  Pose offset = collider.spec->offset;
  const ColliderRecord* later = after_ != nullptr ? after_->colliders.find(collider.id) : nullptr;
  if (later != nullptr && later->spec->offset != offset &&
      later->desc().shape == collider.desc().shape)
    offset = interpolate(offset, later->spec->offset, alpha_);
  return poseOf(before_->bodies[collider.body]) * offset;
}

// Returns the collider's present record, if the solver has it with the same shape.
const ColliderRecord* PastSpace::inSolver(const ColliderRecord& collider) const {
  const ColliderRecord* now = present_->colliders.find(collider.id);
  if (now == nullptr || !present_->bodies[now->body].settings->enabled) return nullptr;
  return now->spec == collider.spec || (now->desc().scale == collider.desc().scale &&
                                        sameBits(now->desc().shape, collider.desc().shape))
             ? now
             : nullptr;
}

bool PastSpace::isAsItWas(const ColliderRecord& collider) const {
  const ColliderRecord* now = inSolver(collider);
  return now != nullptr && present_->poseOf(*now) == poseOf(collider);
}

// Visits once each collider that may not be as it was, with a ball that holds it. A record on a
// page that two states share has one address in both.
template <class F>
void PastSpace::forEachSuspect(F&& visit) const {
  const State& before = *before_;
  const auto visitBody = [&](const BodyRecord& body) {
    if (!body.settings->enabled) return;
    const Vec3 origin = poseOf(body).position;
    for (const ColliderId id : body.colliders) visit(before.colliders[id], origin);
  };
  const auto differs = [](const auto& record, const auto& table) {
    return table.find(record.id) != &record;
  };
  const auto isListed = [&](const BodyRecord& body, const State* other) {
    return before.active.find(body.id) != nullptr ||
           (other != nullptr && differs(body, other->bodies));
  };

  for (const ActiveBody& entry : before.active) {
    if (entry.id) visitBody(before.bodies[entry.id]);
  }
  for (const State* other : {present_, after_}) {
    if (other == nullptr) continue;
    const State* earlier = other == present_ ? nullptr : present_;
    before.bodies.forEachDifference(other->bodies, [&](const BodyRecord* body, const BodyRecord*) {
      if (body != nullptr && !isListed(*body, earlier)) visitBody(*body);
    });
    before.colliders.forEachDifference(
        other->colliders, [&](const ColliderRecord* collider, const ColliderRecord*) {
          if (collider == nullptr || (earlier != nullptr && differs(*collider, earlier->colliders)))
            return;
          const BodyRecord& body = before.bodies[collider->body];
          if (body.settings->enabled && !isListed(body, present_) && !isListed(body, after_))
            visit(*collider, poseOf(body).position);
        });
  }
}

template <class Query>
void PastSpace::askOne(const ColliderRecord& collider, Query query, HitSink& sink) const {
  const Pose then = poseOf(collider);
  const ColliderRecord* now = inSolver(collider);
  if (now == nullptr)
    return addHits({collider.id, collider.spec->shape, then, planar_}, query, sink);

  const Pose onward = present_->poseOf(*now) * inverse(then);
  if constexpr (requires { query.direction; }) {
    const Bounds& bounds = collider.spec->shape.bounds;
    const QueryReach reach = reachOf(query);
    const float past = length(then * bounds.center() - reach.start) + reach.radius;
    query.maxDistance = std::min(query.maxDistance, 1.01F * (past + length(bounds.halfExtents())));
    query.direction = normalized(onward.rotation * query.direction);
  }
  if constexpr (std::is_same_v<Query, Vec3>) {
    query = onward * query;
  } else if constexpr (std::is_same_v<Query, SolverRay>) {
    query.origin = onward * query.origin;
  } else {
    query.pose = flatPose(onward * query.pose, planar_ ? Dimension::Two : Dimension::Three);
    query.only = collider.id;
  }
  const Pose back = inverse(onward);
  RelayedSink relayed(
      sink, [&collider](ColliderId id) { return id == collider.id; }, &back);
  askNow(*solver_, query, relayed);
}

template <class Query>
void PastSpace::ask(const Query& query, HitSink& sink) const {
  const QueryReach reach = reachOf(query);
  forEachSuspect([&](const ColliderRecord& collider, Vec3 origin) {
    const ColliderRecord* later = after_ != nullptr ? after_->colliders.find(collider.id) : nullptr;
    const float radius = std::max(collider.spec->reach, later != nullptr ? later->spec->reach : 0);
    if (reach.meets(origin, radius) && !isAsItWas(collider) && sink.accepts(collider.id))
      askOne(collider, query, sink);
  });

  if constexpr (requires { query.only; }) {
    if (query.only && inSolver(before_->colliders[query.only]) == nullptr) return;
  }
  ColliderId lastAsked;  // a solver may ask once for each piece of a collider
  bool lastAnswer = false;
  const auto isUnchanged = [&](ColliderId id) {
    if (std::exchange(lastAsked, id) != id) {
      const ColliderRecord* collider = before_->colliders.find(id);
      lastAnswer = collider != nullptr && before_->bodies[collider->body].settings->enabled &&
                   isAsItWas(*collider);
    }
    return lastAnswer && sink.accepts(id);
  };
  RelayedSink unchanged(sink, isUnchanged, nullptr);
  askNow(*solver_, query, unchanged);
}

template void PastSpace::ask(const SolverRay&, HitSink&) const;
template void PastSpace::ask(const SolverShapeCast&, HitSink&) const;
template void PastSpace::ask(const SolverOverlap&, HitSink&) const;
template void PastSpace::ask(const Vec3&, HitSink&) const;

}  // namespace keel::detail
