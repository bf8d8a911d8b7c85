#include "box2d/internals/awake_step.hpp"

#include <algorithm>
#include <utility>

#include "box2d/internals/members.hpp"

namespace keel::box2d {
namespace {

// An impact advances the sweeps of all that the body has contacts with, idle or not, and a sweep
// that was left advanced would cut short another body's in a later step.
void rewindSweeps(b2Body& body) {
  if (std::exchange((body.*kSweep).alpha0, 0.0F) == 0) return;
  for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
    if (!edge->other->IsAwake()) (edge->other->*kSweep).alpha0 = 0;
  }
}

bool stopsSweeps(const b2Body& body) { return body.GetType() != b2_dynamicBody || body.IsBullet(); }

bool touches(b2Fixture& fixture, const b2Body& other) {
  for (b2ContactEdge* edge = fixture.GetBody()->GetContactList(); edge != nullptr;
       edge = edge->next) {
    if (edge->other == &other && edge->contact->GetFixtureB() == &fixture &&
        edge->contact->IsTouching())
      return true;
  }
  return false;
}

}  // namespace

AwakeStep::AwakeStep(State& state, PairSearch& pairs, StepScratch& scratch)
    : state_(state),
      pairs_(pairs),
      activeOnly_(state),
      firstBody_(state.world.GetBodyList()),
      firstJoint_(state.world.GetJointList()),
      bodyCount_(state.world.GetBodyCount()),
      jointCount_(state.world.GetJointCount()),
      links_(scratch) {
  links_.bodies.clear();
  state.world.*kLocked = true;
}

AwakeStep::~AwakeStep() {
  for (std::size_t i = 0; i < state_.awake.size(); ++i) {
    b2Body& body = *state_.bodies[state_.awake[i]].body;
    if (i < links_.bodies.size()) body.*kNextBody = links_.bodies[i].next;
    body.*kBodyFlags &= static_cast<uint16>(~kBodyInIsland);
    (body.*kForce).SetZero();
    body.*kTorque = 0;
    rewindSweeps(body);
  }
  b2World& world = state_.world;
  world.*kBodyList = firstBody_;
  world.*kJointList = firstJoint_;
  world.*kBodyCount = bodyCount_;
  world.*kJointCount = jointCount_;
  world.*kLocked = false;
}

void AwakeStep::collide() { (state_.world.*kContactManager).Collide(); }

// A solve walks the joints' list only to reset their marks.
void AwakeStep::hideJoints() {
  int32 ends = 0;
  for (const std::uint32_t slot : state_.awake) {
    b2Body& body = *state_.bodies[slot].body;
    for (b2JointEdge* edge = body.GetJointList(); edge != nullptr; edge = edge->next) {
      edge->joint->*kJointInIsland = false;
      ++ends;
    }
  }
  state_.world.*kJointList = nullptr;
  state_.world.*kJointCount = std::min(jointCount_, ends);
}

// A step follows the bodies' list only forwards. Their fixtures are hidden, so that the solve moves
// no leaf and leaves the pairs to `PairSearch`.
void AwakeStep::listAwakeBodies() {
  reserveSlots(links_.bodies, state_.awake.size());
  b2Body* first = nullptr;
  for (const std::uint32_t slot : state_.awake) {
    b2Body& body = *state_.bodies[slot].body;
    links_.bodies.push_back({std::exchange(body.*kNextBody, std::exchange(first, &body)),
                             std::exchange(body.*kFixtureList, nullptr)});
  }

  // Box2D takes memory for an island of this many. Each contact and each joint may bring a static
  // body into one.
  b2World& world = state_.world;
  const auto awake = static_cast<int32>(state_.awake.size());
  world.*kBodyCount = std::min(bodyCount_, awake + world.GetContactCount() + world.GetJointCount());
  world.*kBodyList = first;
}

void AwakeStep::solve(float dt, int velocityIterations, int positionIterations) {
  b2World& world = state_.world;
  step_ = {.dt = dt,
           .inv_dt = 1 / dt,
           .dtRatio = world.*kInverseStep * dt,
           .velocityIterations = velocityIterations,
           .positionIterations = positionIterations,
           .warmStarting = world.GetWarmStarting()};
  if (jointCount_ > 0 && state_.anyAsleep()) hideJoints();
  listAwakeBodies();
  (world.*kSolve)(step_);
  world.*kInverseStep = step_.inv_dt;
  for (std::size_t i = 0; i < links_.bodies.size(); ++i)
    state_.bodies[state_.awake[i]].body->*kFixtureList = links_.bodies[i].fixtures;
}

void AwakeStep::findPairs() {
  for (b2Body* body = state_.world.GetBodyList(); body != nullptr; body = body->GetNext())
    (body->*kMoveLeaves)();
  pairs_.run();
}

// Box2D walks its list again after each impact, and passes over the contacts of two ordinary
// dynamic bodies, which are nearly all of a pile's.
void AwakeStep::listSweptContacts() {
  links_.contacts.clear();
  b2Contact** link = &(state_.world.*kContactManager).m_contactList;
  for (b2Contact* contact = *link; contact != nullptr; contact = contact->GetNext()) {
    if (!stopsSweeps(*(contact->*kContactEdgeA).other) &&
        !stopsSweeps(*(contact->*kContactEdgeB).other))
      continue;
    if (!contact->IsTouching()) contact->SetEnabled(true);  // for `findMissed`
    links_.contacts.push_back({contact, contact->*kPreviousContact, contact->GetNext()});
    *std::exchange(link, &(contact->*kNextContact)) = contact;
  }
  *link = nullptr;
}

// The sweep destroys no contact. Those that it made or activated are in front of the listed ones.
void AwakeStep::relistContacts(b2Contact* first) {
  const b2Contact* listed = links_.contacts.empty() ? nullptr : links_.contacts.front().contact;
  b2Contact* lastAdded = nullptr;
  b2Contact** link = &(state_.world.*kContactManager).m_contactList;
  for (; *link != listed; link = &(lastAdded->*kNextContact)) lastAdded = *link;

  for (const auto& [contact, previous, next] : links_.contacts) {
    contact->*kPreviousContact = previous;
    contact->*kNextContact = next;
  }
  *link = first;
  if (first != nullptr) first->*kPreviousContact = lastAdded;
}

// With sub-stepping, Box2D returns after each impact, and so after each search for new contacts.
void AwakeStep::sweep() {
  b2World& world = state_.world;
  if (!world.GetContinuousPhysics()) return;
  b2Contact* first = world.GetContactList();
  listSweptContacts();
  world.SetSubStepping(true);
  do {
    (world.*kSolveToi)(step_);
    pairs_.adoptNewContacts();
  } while (!(world.*kStepComplete));
  world.SetSubStepping(false);
  relistContacts(first);
}

// Where a polygon's corner meets a convex vertex head on, each segment leaves it to the other. The
// sweep disables a contact that turns out to have no points, as those of an outline's far side do.
void AwakeStep::findMissed(detail::Vector<BodyId>& missed) const {
  for (const StepScratch::ContactLinks& each : links_.contacts) {
    if (each.contact->IsEnabled() || each.contact->IsTouching()) continue;
    b2Fixture& outline = *each.contact->GetFixtureA();
    b2Fixture& solid = *each.contact->GetFixtureB();
    const bool isOutline =
        outline.GetType() == b2Shape::e_chain || outline.GetType() == b2Shape::e_edge;
    if (isOutline && solid.GetType() == b2Shape::e_polygon && !touches(solid, *outline.GetBody()))
      missed.push_back(state_.bodies[slotOf(*solid.GetBody())].id);
  }
}

}  // namespace keel::box2d
