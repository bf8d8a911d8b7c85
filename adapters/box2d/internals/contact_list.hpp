// Keeps Box2D's contacts in two lists, so that a step need not walk those of sleepers.
//
// A contact is active while one of its bodies is awake, and otherwise idle. Between calls into the
// adapter, the idle list is joined to the front of the active one, so that a native user finds
// every contact in the world's list.
//
// A contact joins its list and both of its bodies' lists at the front. So the order of the two
// lists gives the order in which Box2D solves each awake body's contacts.
#pragma once

#include "box2d/common/state.hpp"
#include "box2d/internals/members.hpp"

namespace keel::box2d {

inline bool isIdle(const b2Contact& contact) {
  return (contact.*kContactFlags & ContactMembers::kIdle) != 0;
}

/// Whether the contact asks `ContactRules` for its surface on every step, and not only when it
/// begins to touch.
inline bool asksEveryStep(const b2Contact& contact) {
  return (contact.*kContactFlags & ContactMembers::kAsksEveryStep) != 0;
}

inline void askEveryStep(b2Contact& contact) {
  contact.*kContactFlags |= ContactMembers::kAsksEveryStep;
}

/// Whether the bodies' types, their joints and `ContactRules` allow a contact.
inline bool mayCollide(b2World& world, b2Fixture& a, b2Fixture& b) {
  // Box2D searches the joints of the first body, and a static one may hold up many.
  const bool aIsStatic = a.GetBody()->GetType() == b2_staticBody;
  const b2Body* searched = (aIsStatic ? b : a).GetBody();
  return (searched->*kBodiesCollide)((aIsStatic ? a : b).GetBody()) &&
         (world.*kContactManager).m_contactFilter->ShouldCollide(&a, &b);
}

/// While any of these lives, Box2D's list and count are those of the active contacts alone.
class ActiveContactsOnly {
 public:
  explicit ActiveContactsOnly(State& state);
  ActiveContactsOnly(const ActiveContactsOnly&) = delete;
  ActiveContactsOnly& operator=(const ActiveContactsOnly&) = delete;
  ~ActiveContactsOnly();

 private:
  State& state_;
  bool outermost_;
};

/// Makes all of the body's contacts active. Call it when the body wakes, which may be in a callback
/// of Box2D's, and before Box2D destroys the body.
void activateContacts(State& state, b2Body& body);

/// Call it when the body has left `State::awake`.
void deactivateContacts(State& state, b2Body& body);

void destroyContact(State& state, b2Contact& contact);

/// Does for an idle contact what a step does for an active one: destroys it if it was flagged for
/// filtering and fails, and otherwise runs its narrow phase.
void updateIdleContact(State& state, b2Contact& contact);

/// Empties both lists and every body's. Returns the contacts, which `GetNext` still links.
b2Contact* takeAllContacts(State& state);

/// Adds a contact that is in no list to the one that its bodies call for.
void fileContact(State& state, b2Contact& contact);

/// Takes out of the lists one contact that Box2D has made by itself, or returns null if there is no
/// more. It needs an `ActiveContactsOnly`.
b2Contact* takeUnfiledContact(State& state);

}  // namespace keel::box2d
