#include "box2d/internals/contact_list.hpp"

#include <utility>

#include "box2d/internals/linked_list.hpp"

namespace keel::box2d {
namespace {

bool hasAwakeBody(const State& state, b2Contact& contact) {
  return state.bodies[slotOf(*contact.GetFixtureA()->GetBody())].awake() ||
         state.bodies[slotOf(*contact.GetFixtureB()->GetBody())].awake();
}

// These two need an `ActiveContactsOnly`.

void linkContact(State& state, b2Contact& contact, bool idle) {
  b2Body& a = *contact.GetFixtureA()->GetBody();
  b2Body& b = *contact.GetFixtureB()->GetBody();
  contact.*kContactEdgeA = {&b, &contact, nullptr, nullptr};
  contact.*kContactEdgeB = {&a, &contact, nullptr, nullptr};
  pushFront(contact.*kContactEdgeA, a.*kContactEdges);
  pushFront(contact.*kContactEdgeB, b.*kContactEdges);

  // A step resets the other flags, and the count of impacts, for active contacts only.
  contact.*kContactFlags &= ContactMembers::kLastingFlags;
  contact.*kContactFlags |= ContactMembers::kFiled | (idle ? ContactMembers::kIdle : 0);
  contact.*kImpactCount = 0;

  b2ContactManager& manager = state.world.*kContactManager;
  if (idle && state.idle.last == nullptr) state.idle.last = &contact;
  pushFront(contact, idle ? state.idle.first : manager.m_contactList, kPreviousContact,
            kNextContact);
  ++(idle ? state.idle.count : manager.m_contactCount);
}

void unlinkContact(State& state, b2Contact& contact) {
  unlink(contact.*kContactEdgeA, contact.GetFixtureA()->GetBody()->*kContactEdges);
  unlink(contact.*kContactEdgeB, contact.GetFixtureB()->GetBody()->*kContactEdges);

  b2ContactManager& manager = state.world.*kContactManager;
  const bool idle = isIdle(contact);
  if (state.idle.last == &contact) state.idle.last = contact.*kPreviousContact;
  unlink(contact, idle ? state.idle.first : manager.m_contactList, kPreviousContact, kNextContact);
  --(idle ? state.idle.count : manager.m_contactCount);
}

void moveContact(State& state, b2Contact& contact, bool idle) {
  const ActiveContactsOnly apart(state);
  unlinkContact(state, contact);
  linkContact(state, contact, idle);
}

}  // namespace

ActiveContactsOnly::ActiveContactsOnly(State& state)
    : state_(state), outermost_(!std::exchange(state.idle.apart, true)) {
  if (!outermost_ || state.idle.count == 0) return;
  b2ContactManager& manager = state.world.*kContactManager;
  manager.m_contactList = std::exchange(state.idle.last->*kNextContact, nullptr);
  if (manager.m_contactList != nullptr) manager.m_contactList->*kPreviousContact = nullptr;
  manager.m_contactCount -= state.idle.count;
}

ActiveContactsOnly::~ActiveContactsOnly() {
  if (!outermost_) return;
  IdleContacts& idle = state_.idle;
  idle.apart = false;
  if (idle.count == 0) return;
  b2ContactManager& manager = state_.world.*kContactManager;
  if (manager.m_contactList != nullptr) manager.m_contactList->*kPreviousContact = idle.last;
  idle.last->*kNextContact = std::exchange(manager.m_contactList, idle.first);
  manager.m_contactCount += idle.count;
}

// In a callback, Box2D may be walking the active list or an awake body's. This adds only to the
// front of the first, and leaves the second alone.
void activateContacts(State& state, b2Body& body) {
  for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr;) {
    b2Contact& contact = *std::exchange(edge, edge->next)->contact;
    if (isIdle(contact)) moveContact(state, contact, false);
  }
}

void deactivateContacts(State& state, b2Body& body) {
  for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr;) {
    b2Contact& contact = *std::exchange(edge, edge->next)->contact;
    if (!isIdle(contact) && !hasAwakeBody(state, contact)) moveContact(state, contact, true);
  }
}

void destroyContact(State& state, b2Contact& contact) {
  if (isIdle(contact)) moveContact(state, contact, false);
  (state.world.*kContactManager).Destroy(&contact);
}

void updateIdleContact(State& state, b2Contact& contact) {
  if ((contact.*kContactFlags & ContactMembers::kRefilter) != 0) {
    if (!mayCollide(state.world, *contact.GetFixtureA(), *contact.GetFixtureB()))
      return destroyContact(state, contact);
    contact.*kContactFlags &= ~ContactMembers::kRefilter;
  }
  (contact.*kUpdateContact)((state.world.*kContactManager).m_contactListener);
}

b2Contact* takeAllContacts(State& state) {
  b2ContactManager& manager = state.world.*kContactManager;
  for (b2Contact* contact = manager.m_contactList; contact != nullptr;
       contact = contact->GetNext()) {
    (contact->*kContactEdgeA).other->*kContactEdges = nullptr;
    (contact->*kContactEdgeB).other->*kContactEdges = nullptr;
  }
  state.idle = {};
  manager.m_contactCount = 0;
  return std::exchange(manager.m_contactList, nullptr);
}

void fileContact(State& state, b2Contact& contact) {
  const ActiveContactsOnly apart(state);
  linkContact(state, contact, state.anyAsleep() && !hasAwakeBody(state, contact));
}

// Box2D puts its new contacts at the front of the active list.
b2Contact* takeUnfiledContact(State& state) {
  b2Contact* front = state.world.GetContactList();
  if (front == nullptr || (front->*kContactFlags & ContactMembers::kFiled) != 0) return nullptr;
  unlinkContact(state, *front);
  return front;
}

}  // namespace keel::box2d
