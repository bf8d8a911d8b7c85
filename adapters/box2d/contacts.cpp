// A pair is touching if Box2D solved it, in the step proper or in a continuous sub-step. A contact
// that merely persists costs one copy of its manifold; its points are worked out only on request.
//
// Contacts' addresses are sorted here only to look them up. They never decide an order.
#include "box2d/contacts.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "box2d/internals/contact_list.hpp"
#include "box2d/manifold.hpp"
#include "box2d/sleep.hpp"

namespace keel::box2d {
namespace {

b2Body& bodyA(b2Contact& contact) { return *contact.GetFixtureA()->GetBody(); }
b2Body& bodyB(b2Contact& contact) { return *contact.GetFixtureB()->GetBody(); }

ManifoldPoints currentPoints(const State& state, b2Contact& contact) {
  return {state, contact, *contact.GetManifold(), bodyA(contact).GetTransform(),
          bodyB(contact).GetTransform()};
}

}  // namespace

Contacts::Contacts(State& state, const ContactRules& rules) : state_(state), rules_(rules) {
  state.world.SetContactListener(this);
  state.world.SetContactFilter(this);
}

// A continuous sub-step solves a contact again, and so lists it again.
void Contacts::makeRoom(const Capacity& capacity) {
  solves_.reserve(2 * capacity.contacts);
  impacts_.reserve(2 * capacity.contacts);
  wokenByEdit_.reserve(2 * capacity.contacts);
  solvedOfWoken_.reserve(capacity.contacts);
}

void Contacts::shrinkToFit() {
  planar::releaseEach(solves_, impacts_, wokenByEdit_, solvedOfWoken_);
}

void Contacts::undoWakes() {
  for (const std::uint32_t index : wokenByEdit_) {
    const BodySlot& slot = state_.bodies[index];
    if (slot.body != nullptr) slot.body->SetAwake(false);
  }
  wokenByEdit_.clear();
}

void Contacts::beginStep(StepOutput& output) {
  updateEditedContacts();

  solves_.clear();
  impacts_.clear();
  impactsSorted_ = false;
  awakeBeforeStep_ = state_.awake.size();
  output_ = &output;
}

void Contacts::endStep() {
  if (state_.awake.size() > awakeBeforeStep_) recordUnsolvedContacts();
  output_ = nullptr;
}

void Contacts::updateEditedContacts() {
  for (const std::uint32_t index : state_.edited) {
    const BodySlot& slot = state_.bodies[index];
    if (slot.awake()) continue;
    for (b2ContactEdge* edge = slot.body->GetContactList(); edge != nullptr;) {
      b2Contact& contact = *std::exchange(edge, edge->next)->contact;
      if (isIdle(contact)) updateIdleContact(state_, contact);
    }
  }
  EditedList::clear(state_);
  undoWakes();
}

// `ContactRules` rejects sensors too, so a sensor never has a contact.
bool Contacts::ShouldCollide(b2Fixture* a, b2Fixture* b) {
  return rules_.shouldCollide(state_.colliders[slotOf(*a)].id, state_.colliders[slotOf(*b)].id);
}

// Box2D wakes a body when one of its contacts begins, ends or is about to be solved.
void Contacts::recordWakes(b2Contact& contact) {
  if (!state_.anyAsleep()) return;
  for (b2Body* body : {&bodyA(contact), &bodyB(contact)}) {
    if (body->GetType() == b2_staticBody || state_.bodies[slotOf(*body)].awake()) continue;
    if (output_ != nullptr) {
      wake(state_, *body);
    } else {
      wokenByEdit_.push_back(slotOf(*body));
    }
  }
}

void Contacts::PreSolve(b2Contact* contact, const b2Manifold* oldManifold) {
  if (isSegment(*contact->GetFixtureA())) repairChainContact(*contact);

  const bool isNew = oldManifold->pointCount == 0;
  if (isNew || asksEveryStep(*contact)) applySurface(*contact);
  if (output_ == nullptr || !contact->IsEnabled()) return;
  recordWakes(*contact);

  // Once anything has been solved, only continuous sub-steps come here.
  if (isNew || !solves_.empty()) recordImpact(*contact);
}

void Contacts::applySurface(b2Contact& contact) {
  const ColliderId a = state_.colliders[slotOf(*contact.GetFixtureA())].id;
  const ColliderId b = state_.colliders[slotOf(*contact.GetFixtureB())].id;
  ContactResponse response = rules_.surface(a, b);
  float tangentSpeed = 0;
  if (response.needsResolve || !response.enabled || response.surfaceVelocity != Vec3{}) {
    askEveryStep(contact);
    const ContactPoint point = currentPoints(state_, contact).deepest();
    if (response.needsResolve) {
      response =
          rules_.resolve({a, b, point.pointOnA, point.pointOnB, point.normal, point.triangle});
    }
    // Box2D drives `b` at this speed relative to `a`, along the normal turned clockwise.
    tangentSpeed = b2Cross(toB2(point.normal), toB2(response.surfaceVelocity));
  }
  contact.SetFriction(response.friction);
  contact.SetRestitution(response.restitution);
  contact.SetTangentSpeed(tangentSpeed);
  if (response.enabled) return;

  // Box2D would warm-start from these impulses whenever the contact is next enabled.
  contact.SetEnabled(false);
  for (b2ManifoldPoint& point : contact.GetManifold()->points) {
    point.normalImpulse = point.tangentImpulse = 0;
  }
}

void Contacts::recordImpact(b2Contact& contact) {
  impacts_.push_back({&contact, impacts_.size(), solves_.size(), bodyA(contact).GetTransform(),
                      bodyB(contact).GetTransform()});

  for (b2Body* body : {&bodyA(contact), &bodyB(contact)}) {
    if (!body->IsBullet() || body->GetType() != b2_dynamicBody) continue;
    const Waypoint waypoint{state_.bodies[slotOf(*body)].id, toPose(body->GetTransform())};
    detail::Vector<Waypoint>& path = output_->waypoints;
    const bool repeats =
        !path.empty() && path.back().body == waypoint.body && path.back().pose == waypoint.pose;
    if (!repeats) path.push_back(waypoint);
  }
}

void Contacts::PostSolve(b2Contact* contact, const b2ContactImpulse* impulse) {
  b2Manifold& manifold = recordSolve(*contact);
  for (int32 i = 0; i < impulse->count; ++i) {
    manifold.points[i].normalImpulse = impulse->normalImpulses[i];
  }
}

// Lists the contact as touching, and returns the recorded manifold with its impulses at 0.
b2Manifold& Contacts::recordSolve(b2Contact& contact) {
  output_->touching.push_back({state_.colliders[slotOf(*contact.GetFixtureA())].id,
                               state_.colliders[slotOf(*contact.GetFixtureB())].id});
  solves_.push_back({&contact, *contact.GetManifold()});
  b2Manifold& manifold = solves_.back().manifold;
  for (b2ManifoldPoint& point : manifold.points) point.normalImpulse = 0;
  return manifold;
}

// A sub-step wakes what a bullet hits without solving what that body rests against. Left out,
// those pairs would seem to have parted.
void Contacts::recordUnsolvedContacts() {
  const auto wokeInStep = [this](b2Body& body) {
    const BodySlot& slot = state_.bodies[slotOf(body)];
    return slot.awake() && slot.awakeIndex >= awakeBeforeStep_ && body.GetType() == b2_dynamicBody;
  };
  const auto woken = std::span(state_.awake).subspan(awakeBeforeStep_);
  const auto wokenBody = [this](std::uint32_t slot) -> b2Body& {
    return *state_.bodies[slot].body;
  };
  if (std::ranges::none_of(woken, wokeInStep, wokenBody)) return;

  solvedOfWoken_.clear();
  for (const Solve& solve : solves_) {
    if (wokeInStep(bodyA(*solve.contact)) || wokeInStep(bodyB(*solve.contact))) {
      solvedOfWoken_.push_back(solve.contact);
    }
  }
  std::ranges::sort(solvedOfWoken_);

  for (const std::uint32_t slot : woken) {
    b2Body& body = wokenBody(slot);
    if (!wokeInStep(body)) continue;
    for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
      b2Contact& contact = *edge->contact;
      const bool seenFromOther = wokeInStep(*edge->other) && slotOf(*edge->other) < slot;
      if (seenFromOther || !contact.IsTouching() || !contact.IsEnabled()) continue;
      if (!std::ranges::binary_search(solvedOfWoken_, &contact)) recordSolve(contact);
    }
  }
}

const Contacts::ImpactPose* Contacts::findImpact(std::size_t index) {
  const auto before = [](const ImpactPose& x, const ImpactPose& y) {
    return x.contact == y.contact ? x.order < y.order : std::less<>()(x.contact, y.contact);
  };
  if (!impactsSorted_) std::ranges::sort(impacts_, before);
  impactsSorted_ = true;

  const b2Contact* contact = solves_[index].contact;
  const auto after = std::ranges::partition_point(impacts_, [&](const ImpactPose& impact) {
    return impact.contact == contact ? impact.firstSolve <= index
                                     : std::less<>()(impact.contact, contact);
  });
  return after != impacts_.begin() && after[-1].contact == contact ? &after[-1] : nullptr;
}

void Contacts::describeContact(std::size_t index, ContactPhase /*phase*/,
                               std::vector<ContactPoint>& points) {
  b2Contact& contact = *solves_[index].contact;
  const ImpactPose* impact = findImpact(index);
  const ManifoldPoints found(state_, contact, solves_[index].manifold,
                             impact != nullptr ? impact->a : bodyA(contact).GetTransform(),
                             impact != nullptr ? impact->b : bodyB(contact).GetTransform());
  points.insert(points.end(), found.all().begin(), found.all().end());
}

}  // namespace keel::box2d
