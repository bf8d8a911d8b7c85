// A scene on Box2D 2.4 with no Keel in between, under the settings that Keel's adapter uses.
#include <box2d/box2d.h>

#include <cmath>

#include "simulation.hpp"

namespace keel::bench {
namespace {

b2Vec2 toB2(Vec3 v) { return {v.x, v.y}; }

struct NearestHit final : b2RayCastCallback {
  float ReportFixture(b2Fixture* fixture, const b2Vec2& point, const b2Vec2& normal,
                      float fraction) override {
    if (fixture->IsSensor()) return -1;
    found = true;
    hit = {fixture->GetBody()->GetUserData().pointer, {point.x, point.y}, {normal.x, normal.y}};
    return fraction;
  }

  bool found{};
  RayHit hit;
};

class BareBox2d final : public Simulation, private b2ContactListener {
 public:
  explicit BareBox2d(const Scene& scene) {
    world_.SetAllowSleeping(scene.sleep);
    world_.SetContactListener(this);
    for (const BodyDesc& body : scene.bodies) {
      bodies_.push_back(add(body));
      if (body.type == BodyType::Dynamic) dynamic_.push_back(body.userData);
    }
    for (const Hinge& hinge : scene.hinges) {
      b2RevoluteJointDef def;
      def.Initialize(bodies_[hinge.a], bodies_[hinge.b], toB2(hinge.anchor));
      world_.CreateJoint(&def);
    }
  }

  bool step(GameState& game) override {
    constexpr int kVelocityIterations = 8;
    constexpr int kPositionIterations = 3;
    game_ = &game;
    world_.Step(kStepSeconds, kVelocityIterations, kPositionIterations);

    for (const std::uint64_t index : dynamic_) {
      const b2Body& body = *bodies_[index];
      if (!body.IsAwake()) continue;
      const b2Vec2 position = body.GetPosition();
      const float half = body.GetAngle() / 2;
      game.poses[index] = {{position.x, position.y}, {0, 0, std::sin(half), std::cos(half)}};
    }
    return true;
  }

  void cast(std::span<const Ray> rays, GameState& game) override {
    for (const Ray& ray : rays) {
      NearestHit nearest;
      world_.RayCast(&nearest, toB2(ray.origin),
                     toB2(ray.origin + ray.direction * ray.maxDistance));
      if (nearest.found) game.hits.push_back(nearest.hit);
    }
  }

  void respawn(std::span<const BodyDesc> bodies) override {
    for (const BodyDesc& body : bodies) world_.DestroyBody(bodies_[body.userData]);
    for (const BodyDesc& body : bodies) bodies_[body.userData] = add(body);
  }

 private:
  b2Body* add(const BodyDesc& desc) {
    const bool dynamic = desc.type == BodyType::Dynamic;
    b2BodyDef bodyDef;
    bodyDef.type = dynamic ? b2_dynamicBody : b2_staticBody;
    bodyDef.position = toB2(desc.position);
    if (dynamic) bodyDef.linearVelocity = toB2(desc.linearVelocity);
    bodyDef.gravityScale = desc.gravityScale;
    bodyDef.fixedRotation = desc.lockRotation.z;
    bodyDef.bullet = desc.ccd == CcdMode::Swept;
    bodyDef.allowSleep = desc.canSleep;
    bodyDef.userData.pointer = desc.userData;
    b2Body* body = world_.CreateBody(&bodyDef);

    // Like the adapter, this shrinks a box by most of Box2D's skin but keeps its full mass.
    constexpr float kInset = 0.7F * b2_polygonRadius;
    const Vec3 half = desc.colliders[0].shape.as<Rectangle>()->halfExtents;
    b2PolygonShape box;
    box.SetAsBox(half.x - kInset, half.y - kInset);
    b2FixtureDef fixture;
    fixture.shape = &box;
    fixture.friction = 0.5F;
    fixture.restitution = desc.colliders[0].restitution.value_or(0);
    fixture.isSensor = desc.colliders[0].sensor;
    body->CreateFixture(&fixture);

    const float mass = 4 * half.x * half.y;
    const b2MassData massData{mass, {0, 0}, mass * lengthSquared(half) / 3};
    body->SetMassData(&massData);
    return body;
  }

  static BodyPair bodiesOf(b2Contact& contact) {
    return {contact.GetFixtureA()->GetBody()->GetUserData().pointer,
            contact.GetFixtureB()->GetBody()->GetUserData().pointer};
  }

  void BeginContact(b2Contact* contact) override { game_->starts.push_back(bodiesOf(*contact)); }
  void EndContact(b2Contact* contact) override { game_->ends.push_back(bodiesOf(*contact)); }

  b2World world_{{0, -9.81F}};
  std::vector<b2Body*> bodies_;
  std::vector<std::uint64_t> dynamic_;
  GameState* game_{};
};

}  // namespace

std::unique_ptr<Simulation> onBareBox2d(const Scene& scene) {
  return std::make_unique<BareBox2d>(scene);
}

}  // namespace keel::bench
