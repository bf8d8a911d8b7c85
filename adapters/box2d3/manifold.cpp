// Box2D's `totalNormalImpulse` adds up both passes of every sub-step. Half of it is right for a
// steady load, but not for an impact, which one pass may take alone. Nor is it for a rolling ball,
// which one pass pushes out of the ground and the other stops again.
#include "box2d3/manifold.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "kit/contacts/impact.hpp"

namespace keel::box2d3 {
namespace {

constexpr float kTouchingGap = 0.005F;  // Box2D's own tolerance, in metres

std::span<const b2ManifoldPoint> pointsOf(const b2Manifold& manifold) {
  return spanOf(manifold.points, manifold.pointCount);
}

/// One body's speed and inverse mass along a contact's `normal`, at `arm` from its centre.
struct Side {
  Side(b2BodyId body, b2Vec2 arm, b2Vec2 normal) {
    const float lever = b2Cross(arm, normal);
    speed = b2Dot(b2Body_GetLinearVelocity(body), normal) + b2Body_GetAngularVelocity(body) * lever;
    inverseMass = inverseMassAt(body, lever);
  }

  float speed, inverseMass;
};

// Returns the impulse that would change the speed between the two bodies as the step did, were they
// alone.
float impactOf(const State& state, const b2ContactData& contact, float total) {
  b2Vec2 armA{};
  b2Vec2 armB{};
  float before = 0;
  for (const b2ManifoldPoint& point : pointsOf(contact.manifold)) {
    const float share = point.totalNormalImpulse / total;
    armA += share * point.anchorA;
    armB += share * point.anchorB;
    before += share * point.normalVelocity;
  }
  const b2Vec2 normal = contact.manifold.normal;
  const Side a(state.bodies[state.pieceOf(contact.shapeIdA).body].body, armA, normal);
  const Side b(state.bodies[state.pieceOf(contact.shapeIdB).body].body, armB, normal);
  return kit::impactAtPoint(b.speed - a.speed - before, a.inverseMass + b.inverseMass);
}

// Returns the impulse on a ball that touches only one thing, from the change in its momentum.
std::optional<float> loadOfLoneBall(const State& state, const b2ContactData& contact) {
  const BodySlot* ball = &state.bodies[state.pieceOf(contact.shapeIdB).body];
  const BodySlot* ground = &state.bodies[state.pieceOf(contact.shapeIdA).body];
  const bool ballIsB = ball->type == b2_dynamicBody;
  if (!ballIsB) std::swap(ball, ground);
  if (ground->type == b2_dynamicBody || contact.manifold.pointCount != 1 ||
      b2Shape_GetType(ballIsB ? contact.shapeIdB : contact.shapeIdA) != b2_circleShape ||
      b2Body_GetJointCount(ball->body) > 0 || b2Body_GetShapeCount(ball->body) > 1)
    return {};
  std::array<b2ContactData, 2> contacts{};
  if (b2Body_GetContactData(ball->body, contacts.data(), 2) > 1) return {};

  const b2ManifoldPoint& point = contact.manifold.points[0];
  const b2Vec2 normal = (ballIsB ? 1.0F : -1.0F) * contact.manifold.normal;
  const b2Vec2 ballArm = ballIsB ? point.anchorB : point.anchorA;
  if (std::abs(b2Cross(ballArm, normal)) > fromMetres(kTouchingGap)) return {};
  const float after = Side(ball->body, ballArm, normal).speed -
                      Side(ground->body, ballIsB ? point.anchorA : point.anchorB, normal).speed;
  const b2Vec2 pull =
      ball->force + ball->mass.mass * ball->gravityScale * b2World_GetGravity(state.world.id());
  return std::max(ball->mass.mass * (after - point.normalVelocity) - b2Dot(pull, normal) * state.dt,
                  0.0F);
}

// Returns whether a normal leans so far towards one end of a segment that it is clearly none of the
// outline's, but that of a cut which the next segment covers.
bool isAtHiddenEnd(const b2ChainSegment& piece, b2Vec2 normal) {
  constexpr float kClearLean = 0.3F;  // a sine
  const auto [from, to] = piece.segment;
  const bool leansAhead = b2Dot(normal, to - from) > 0;
  const b2Vec2 along = b2Normalize(leansAhead ? to - from : from - to);
  const b2Vec2 onward = b2Normalize(leansAhead ? piece.ghost2 - to : piece.ghost1 - from);
  return std::min(b2Dot(normal, along), b2Dot(normal, onward)) > kClearLean;
}

}  // namespace

const b2ManifoldPoint& deepestOf(const b2Manifold& manifold) {
  return *std::ranges::min_element(pointsOf(manifold), {}, &b2ManifoldPoint::separation);
}

ContactPoint toContactPoint(const b2Manifold& manifold, const b2ManifoldPoint& point) {
  const b2Vec2 halfGap = point.separation / 2 * manifold.normal;
  return {.pointOnA = toVec3(point.point - halfGap),
          .pointOnB = toVec3(point.point + halfGap),
          .normal = toDirection(manifold.normal),
          .separation = toMetres(point.separation)};
}

bool touches(const b2Manifold& manifold) {
  return std::ranges::any_of(pointsOf(manifold), [](const b2ManifoldPoint& point) {
    return point.separation <= fromMetres(kTouchingGap) || point.totalNormalImpulse > 0;
  });
}

void describe(const State& state, const b2ContactData& contact, ContactPhase phase,
              std::vector<ContactPoint>& points) {
  float total = 0;
  for (const b2ManifoldPoint& point : pointsOf(contact.manifold)) total += point.totalNormalImpulse;
  float scale = 0.5F;
  if (phase == ContactPhase::Start && total > 0)
    scale = std::max(scale, impactOf(state, contact, total) / total);
  if (phase == ContactPhase::Stay && total > 0)
    scale = loadOfLoneBall(state, contact).value_or(total / 2) / total;

  for (const b2ManifoldPoint& point : pointsOf(contact.manifold)) {
    points.push_back(toContactPoint(contact.manifold, point));
    points.back().triangle = state.pieceOf(contact.shapeIdA).segment;
    points.back().impulse = toMetres(scale * std::max(point.totalNormalImpulse, 0.0F));
  }
}

bool repairOverhang(b2ShapeId segment, b2ShapeId other, b2Manifold& manifold) {
  const b2ShapeType type = b2Shape_GetType(other);
  if (type == b2_circleShape || deepestOf(manifold).separation > -4 * fromMetres(kTouchingGap))
    return true;

  const b2ChainSegment piece = b2Shape_GetChainSegment(segment);
  const b2Segment line = piece.segment;
  const b2Transform at = b2Body_GetTransform(b2Shape_GetBody(segment));
  const b2Transform otherAt = b2Body_GetTransform(b2Shape_GetBody(other));
  b2Manifold unforced{};
  if (type == b2_capsuleShape) {
    const b2Capsule capsule = b2Shape_GetCapsule(other);
    unforced = b2CollideSegmentAndCapsule(&line, at, &capsule, otherAt);
  } else {
    const b2Polygon polygon = b2Shape_GetPolygon(other);
    unforced = b2CollideSegmentAndPolygon(&line, at, &polygon, otherAt);
  }
  if (unforced.pointCount == 0) return false;
  if (std::abs(b2Dot(unforced.normal, manifold.normal)) > 0.9999F) return true;
  if (deepestOf(unforced).separation < 0 &&
      isAtHiddenEnd(piece, b2InvRotateVector(at.q, unforced.normal)))
    return true;

  // Box2D has already counted the manifold's points, so their number must not grow.
  if (unforced.pointCount > manifold.pointCount) {
    unforced.points[0] = deepestOf(unforced);
    unforced.pointCount = 1;
  }
  manifold = unforced;
  return true;
}

}  // namespace keel::box2d3
