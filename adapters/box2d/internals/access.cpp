#include "box2d/internals/access.hpp"

#include <memory>
#include <utility>

#include "box2d/internals/contact_list.hpp"
#include "box2d/internals/leaves.hpp"
#include "box2d/internals/linked_list.hpp"
#include "box2d/internals/members.hpp"
#include "box2d/internals/memory.hpp"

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
  ((*world).*kContactManager).FindNewContacts();
  return body.GetGravityScale() == 2 && world->GetContactCount() == 1 &&
         world->GetContactList()->*kFixtureA == fixture && fixture->*kProxyCount == 1 &&
         body.*kInverseMass == 0.25F && body.*kInertia == 8;
}

}  // namespace

Result<> checkLibrary() {
  static const bool known =
      b2_version.major == 2 && b2_version.minor == 4 && probeMembers() && probeChunks();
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

void listAsStatic(State& state, b2Body& body) {
  unlink(body, state.world.*kBodyList, kPreviousBody, kNextBody);
  insertAfter(body, *state.ground, kPreviousBody, kNextBody);
}

void destroyOrphanedFixtures(State& state, b2Body& body, std::size_t count) {
  const auto isOrphan = [&state](b2Fixture* fixture) {
    return !state.colliders[slotOf(*fixture)].id;
  };
  for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr;) {
    b2Contact& contact = *std::exchange(edge, edge->next)->contact;
    if (isOrphan(contact.GetFixtureA()) || isOrphan(contact.GetFixtureB()))
      destroyContact(state, contact);
  }

  // Box2D is shown a body with one fixture and no contacts, so its searches find nothing to pass.
  const SkipMoveSearch skip(state.world);
  b2ContactEdge* contacts = std::exchange(body.*kContactEdges, nullptr);
  b2Fixture* kept = body.GetFixtureList();
  for (b2Fixture** link = &kept; count > 0;) {
    b2Fixture* fixture = *link;
    if (!isOrphan(fixture)) {
      link = &(fixture->*kNextFixture);
      continue;
    }
    *link = std::exchange(fixture->*kNextFixture, nullptr);
    body.*kFixtureList = fixture;
    body.DestroyFixture(fixture);
    --count;
  }
  body.*kFixtureList = kept;
  body.*kContactEdges = contacts;
}

}  // namespace keel::box2d
