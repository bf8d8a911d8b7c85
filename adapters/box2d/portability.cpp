// No flag can be trusted for this: the library may have been built elsewhere, or a linker may have
// taken its inline functions from the game. So the check looks at what the linked code computes.
#include "box2d/portability.hpp"

#include <box2d/box2d.h>

#include <bit>
#include <cstdint>
#include <memory>

#include "box2d/internals/access.hpp"

namespace keel::box2d {
namespace {

// An angle that is far past the range in which `portable::sin` is accurate, so that even a
// correctly rounding C library disagrees with it.
constexpr float kTelltaleAngle = 1e20F;

// Tumbles boxes and balls, some of them hinged, onto a slope. A fused operation, a wider register
// or another setting changes the last bits within a few steps.
std::uint64_t fingerprint() {
  const auto world = std::make_unique<b2World>(b2Vec2(0, -10));
  b2BodyDef def;
  def.angle = 0.1F;
  b2PolygonShape box;
  box.SetAsBox(20, 0.5F);
  b2Body* last = world->CreateBody(&def);
  last->CreateFixture(&box, 0);
  def.angle = kTelltaleAngle;
  world->CreateBody(&def);

  box.SetAsBox(0.4F, 0.3F);
  b2CircleShape ball;
  ball.m_radius = 0.35F;
  def.type = b2_dynamicBody;
  for (int index = 0; index < 8; ++index) {
    const auto place = static_cast<float>(index);
    def.position.Set(place / 2, 1 + place / 4);
    def.angle = def.angularVelocity = place;
    def.linearVelocity.Set(0, -4 * place);
    b2Body* body = world->CreateBody(&def);
    body->CreateFixture(index % 2 == 0 ? static_cast<b2Shape*>(&box) : &ball, 1);
    if (index % 3 == 2) {
      b2RevoluteJointDef hinge;
      hinge.Initialize(last, body, def.position);
      world->CreateJoint(&hinge);
    }
    last = body;
  }
  for (int step = 0; step < 20; ++step) world->Step(1.0F / 60, 8, 3);

  std::uint64_t sum = 0;
  for (const b2Body* body = world->GetBodyList(); body != nullptr; body = body->GetNext()) {
    const b2Transform& at = body->GetTransform();
    for (const float value : {at.p.x, at.p.y, at.q.s, at.q.c})
      sum = sum * 1'000'003 + std::bit_cast<std::uint32_t>(value);
  }
  return sum;
}

}  // namespace

bool isPortable() {
  constexpr std::uint64_t kPortable = 0xff6713736a005b99;
  static const bool portable = checkLibrary() && fingerprint() == kPortable;
  return portable;
}

}  // namespace keel::box2d
