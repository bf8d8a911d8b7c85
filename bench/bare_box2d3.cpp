// A scene on Box2D 3 with no Keel in between, under the settings that Keel's adapter uses.
#include <box2d/box2d.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "simulation.hpp"

namespace keel::bench {
namespace {

b2Vec2 toB2(Vec3 v) { return {v.x, v.y}; }

void* asUserData(std::uint64_t index) { return reinterpret_cast<void*>(index); }
std::uint64_t indexOf(void* userData) { return reinterpret_cast<std::uint64_t>(userData); }
std::uint64_t bodyOf(b2ShapeId shape) { return indexOf(b2Shape_GetUserData(shape)); }

template <class T>
std::span<const T> spanOf(const T* items, int count) {
  return {items, static_cast<std::size_t>(count)};
}

class BareBox2d final : public Simulation {
 public:
  explicit BareBox2d(const Scene& scene) {
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = {0, -9.81F};
    def.enableSleep = scene.sleep;
    world_ = b2CreateWorld(&def);
    for (const BodyDesc& body : scene.bodies) bodies_.push_back(add(body));
    for (const Hinge& hinge : scene.hinges) {
      b2RevoluteJointDef joint = b2DefaultRevoluteJointDef();
      joint.bodyIdA = bodies_[hinge.a];
      joint.bodyIdB = bodies_[hinge.b];
      joint.localAnchorA = b2Body_GetLocalPoint(joint.bodyIdA, toB2(hinge.anchor));
      joint.localAnchorB = b2Body_GetLocalPoint(joint.bodyIdB, toB2(hinge.anchor));
      b2CreateRevoluteJoint(world_, &joint);
    }
  }

  ~BareBox2d() override { b2DestroyWorld(world_); }

  bool step(GameState& game) override {
    constexpr int kSubSteps = 4;
    b2World_Step(world_, kStepSeconds, kSubSteps);

    const b2BodyEvents moves = b2World_GetBodyEvents(world_);
    for (const b2BodyMoveEvent& move : spanOf(moves.moveEvents, moves.moveCount)) {
      const auto [p, q] = move.transform;
      const float w = std::sqrt(std::max(1 + q.c, 0.0F) / 2);
      const float z = std::copysign(std::sqrt(std::max(1 - q.c, 0.0F) / 2), q.s);
      game.poses[indexOf(move.userData)] = {{p.x, p.y}, {0, 0, z, w}};
    }
    const b2ContactEvents contacts = b2World_GetContactEvents(world_);
    for (const b2ContactBeginTouchEvent& begin : spanOf(contacts.beginEvents, contacts.beginCount))
      game.starts.push_back({bodyOf(begin.shapeIdA), bodyOf(begin.shapeIdB)});
    for (const b2ContactEndTouchEvent& end : spanOf(contacts.endEvents, contacts.endCount))
      game.ends.push_back({bodyOf(end.shapeIdA), bodyOf(end.shapeIdB)});
    const b2SensorEvents sensors = b2World_GetSensorEvents(world_);
    for (const b2SensorBeginTouchEvent& begin : spanOf(sensors.beginEvents, sensors.beginCount))
      game.starts.push_back({bodyOf(begin.sensorShapeId), bodyOf(begin.visitorShapeId)});
    for (const b2SensorEndTouchEvent& end : spanOf(sensors.endEvents, sensors.endCount))
      game.ends.push_back({bodyOf(end.sensorShapeId), bodyOf(end.visitorShapeId)});
    return true;
  }

  void cast(std::span<const Ray> rays, GameState& game) override {
    for (const Ray& ray : rays) {
      const b2RayResult hit = b2World_CastRayClosest(
          world_, toB2(ray.origin), toB2(ray.direction * ray.maxDistance), b2DefaultQueryFilter());
      if (!hit.hit) continue;
      game.hits.push_back(
          {bodyOf(hit.shapeId), {hit.point.x, hit.point.y}, {hit.normal.x, hit.normal.y}});
    }
  }

  void respawn(std::span<const BodyDesc> bodies) override {
    for (const BodyDesc& body : bodies) b2DestroyBody(bodies_[body.userData]);
    for (const BodyDesc& body : bodies) bodies_[body.userData] = add(body);
  }

 private:
  b2BodyId add(const BodyDesc& desc) const {
    const bool dynamic = desc.type == BodyType::Dynamic;
    b2BodyDef bodyDef = b2DefaultBodyDef();
    bodyDef.type = dynamic ? b2_dynamicBody : b2_staticBody;
    bodyDef.position = toB2(desc.position);
    if (dynamic) bodyDef.linearVelocity = toB2(desc.linearVelocity);
    bodyDef.gravityScale = desc.gravityScale;
    bodyDef.fixedRotation = desc.lockRotation.z;
    bodyDef.isBullet = desc.ccd == CcdMode::Swept;
    bodyDef.enableSleep = desc.canSleep;
    bodyDef.userData = asUserData(desc.userData);
    const b2BodyId body = b2CreateBody(world_, &bodyDef);

    b2ShapeDef shapeDef = b2DefaultShapeDef();
    shapeDef.userData = bodyDef.userData;
    shapeDef.material.friction = 0.5F;
    shapeDef.material.restitution = desc.colliders[0].restitution.value_or(0);
    shapeDef.isSensor = desc.colliders[0].sensor;
    shapeDef.enableSensorEvents = shapeDef.isSensor || dynamic;
    shapeDef.enableContactEvents = true;
    shapeDef.invokeContactCreation = false;  // for static shapes: whatever moves finds them
    const Vec3 half = desc.colliders[0].shape.as<Rectangle>()->halfExtents;
    const b2Polygon box = b2MakeBox(half.x, half.y);
    b2CreatePolygonShape(body, &shapeDef, &box);
    return body;
  }

  b2WorldId world_{};
  std::vector<b2BodyId> bodies_;
};

}  // namespace

std::unique_ptr<Simulation> onBareBox2d(const Scene& scene) {
  return std::make_unique<BareBox2d>(scene);
}

}  // namespace keel::bench
