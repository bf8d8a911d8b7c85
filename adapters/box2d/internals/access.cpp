#include "box2d/internals/access.hpp"

#include <memory>
#include <utility>

#include "box2d/internals/members.hpp"

namespace keel::box2d {
namespace {

// Makes one contact, and reads it and its bodies through the members that the adapter writes. This
// is meant to catch a library that was built with other user data than its headers declare.
//
// Box2D 2.4.1 also fills a global table, with no lock, when it makes its first contact. Making one
// here lets worlds step on several threads.
bool probeMembers() {
  const auto world = std::make_unique<b2World>(b2Vec2(0, 0));
  b2BodyDef def;
  def.type = b2_dynamicBody;
  def.gravityScale = 2;  // follows the user data in its struct
  b2CircleShape circle;
  circle.m_radius = 1;
  const b2Fixture* fixture = world->CreateBody(&def)->CreateFixture(&circle, 0);
  b2Body& body = *world->CreateBody(&def);
  body.CreateFixture(&circle, 0);
  const b2MassData mass{4, {0, 0}, 8};
  body.SetMassData(&mass);
  findNewContacts(*world);
  return body.GetGravityScale() == 2 && world->GetContactCount() == 1 &&
         world->GetContactList()->*kFixtureA == fixture && fixture->*kProxyCount == 1 &&
         body.*kInverseMass == 0.25F && body.*kInertia == 8;
}

// Box2D buffers the pairs of each entry before it drops repeats, so only a proxy's first entry is
// kept. A leaf's height, which is 0, marks the proxy meanwhile.
void dropDeadMoves(b2BroadPhase& broadPhase) {
  constexpr int32 kListed = -2;
  b2TreeNode* nodes = broadPhase.*kTree.*kNodes;
  const std::span moves = movesOf(broadPhase);
  for (int32& proxy : moves) {
    if (proxy == b2BroadPhase::e_nullProxy) continue;
    if (nodes[proxy].height == 0) {
      nodes[proxy].height = kListed;
    } else {
      proxy = b2BroadPhase::e_nullProxy;
    }
  }
  for (const int32 proxy : moves) {
    if (proxy != b2BroadPhase::e_nullProxy) nodes[proxy].height = 0;
  }
}

}  // namespace

Result<> checkLibrary() {
  static const bool known = b2_version.major == 2 && b2_version.minor == 4 && probeMembers();
  if (known) return {};
  return Error{ErrorCode::Incompatible,
               "keel::box2d needs Box2D 2.4.1 or 2.4.2, built with the settings in its headers"};
}

void setMass(b2Body& body, float mass, b2Vec2 center, float inertia) {
  const b2MassData withoutInertia{mass, center, 0};
  body.SetMassData(&withoutInertia);
  if (body.IsFixedRotation() || inertia <= 0) return;
  body.*kInertia = inertia;
  body.*kInverseInertia = 1 / inertia;
}

void scaleInverseMass(b2Body& body, float scale) { body.*kInverseMass = scale / body.GetMass(); }

void stepDiscrete(b2World& world, float dt, int velocityIterations, int positionIterations) {
  const bool continuous = world.GetContinuousPhysics();
  world.SetContinuousPhysics(false);
  world.Step(dt, velocityIterations, positionIterations);
  world.SetContinuousPhysics(continuous);
}

void stepContinuous(b2World& world, float dt, int velocityIterations) {
  b2TimeStep step{};
  step.dt = dt;
  step.velocityIterations = velocityIterations;
  if (world.GetContinuousPhysics()) (world.*kSolveToi)(step);
}

void updateContact(b2Contact& contact, b2ContactListener& listener) {
  (contact.*kUpdateContact)(&listener);
}

SkipMoveSearch::SkipMoveSearch(b2World& world)
    : moveCount_(broadPhaseOf(world).*kMoveCount), saved_(std::exchange(moveCount_, 0)) {}

void findNewContacts(b2World& world) {
  dropDeadMoves(broadPhaseOf(world));
  (world.*kContactManager).FindNewContacts();
}

void forgetMoves(b2World& world) {
  b2BroadPhase& broadPhase = broadPhaseOf(world);
  dropDeadMoves(broadPhase);
  for (const int32 proxy : movesOf(broadPhase)) {
    if (proxy != b2BroadPhase::e_nullProxy) (broadPhase.*kTree).ClearMoved(proxy);
  }
  broadPhase.*kMoveCount = 0;
}

}  // namespace keel::box2d
