// A scene on Box2D with no Keel in between, under the settings that Keel's adapter uses.
#include <box2d/box2d.h>

#include <cmath>

#include "simulation.hpp"

namespace keel::bench {
namespace {

class BareBox2d final : public Simulation, private b2ContactListener {
 public:
  explicit BareBox2d(const Scene& scene) {
    world_.SetAllowSleeping(scene.sleep);
    world_.SetContactListener(this);
    for (const BodyDesc& body : scene.bodies) add(body);
  }

  bool step(GameState& game) override {
    constexpr int kVelocityIterations = 8;
    constexpr int kPositionIterations = 3;
    game_ = &game;
    world_.Step(kStepSeconds, kVelocityIterations, kPositionIterations);

    for (b2Body* body : dynamicBodies_) {
      if (!body->IsAwake()) continue;
      const b2Vec2 position = body->GetPosition();
      const float half = body->GetAngle() / 2;
      game.poses[body->GetUserData().pointer] = {{position.x, position.y},
                                                 {0, 0, std::sin(half), std::cos(half)}};
    }
    return true;
  }

 private:
  void add(const BodyDesc& desc) {
    const bool dynamic = desc.type == BodyType::Dynamic;
    b2BodyDef bodyDef;
    bodyDef.type = dynamic ? b2_dynamicBody : b2_staticBody;
    bodyDef.position = {desc.position.x, desc.position.y};
    bodyDef.userData.pointer = desc.userData;
    b2Body* body = world_.CreateBody(&bodyDef);
    if (dynamic) dynamicBodies_.push_back(body);

    // Like the adapter, this shrinks a box by most of Box2D's skin but keeps its full mass.
    constexpr float kInset = 0.7F * b2_polygonRadius;
    const Vec3 half = desc.colliders[0].shape.as<Rectangle>()->halfExtents;
    b2PolygonShape box;
    box.SetAsBox(half.x - kInset, half.y - kInset);
    body->CreateFixture(&box, 0)->SetFriction(MaterialDesc{}.friction);

    const float mass = 4 * half.x * half.y;
    const b2MassData massData{mass, {0, 0}, mass * lengthSquared(half) / 3};
    body->SetMassData(&massData);
  }

  static BodyPair bodiesOf(b2Contact& contact) {
    return {contact.GetFixtureA()->GetBody()->GetUserData().pointer,
            contact.GetFixtureB()->GetBody()->GetUserData().pointer};
  }

  void BeginContact(b2Contact* contact) override { game_->starts.push_back(bodiesOf(*contact)); }
  void EndContact(b2Contact* contact) override { game_->ends.push_back(bodiesOf(*contact)); }

  b2World world_{{0, -9.81F}};
  std::vector<b2Body*> dynamicBodies_;
  GameState* game_{};
};

}  // namespace

std::unique_ptr<Simulation> onBareBox2d(const Scene& scene) {
  return std::make_unique<BareBox2d>(scene);
}

}  // namespace keel::bench
