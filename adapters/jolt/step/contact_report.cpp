#include "jolt/step/contact_report.hpp"

#include <algorithm>
#include <tuple>

#include "jolt/bodies/bodies.hpp"
#include "jolt/common/convert.hpp"
#include "jolt/internals/solved_impulses.hpp"

namespace keel::jolt {
namespace {

bool sameBodies(const Contact& x, const Contact& y) {
  return x.key.GetBody1ID() == y.key.GetBody1ID() && x.key.GetBody2ID() == y.key.GetBody2ID();
}

bool sameColliders(const Contact& x, const Contact& y) { return x.a == y.a && x.b == y.b; }

auto rankOf(const Contact& contact) {
  return std::tuple(contact.a, contact.b, contact.key.GetSubShapeID1().GetValue(),
                    contact.key.GetSubShapeID2().GetValue());
}

}  // namespace

void ContactReport::makeRoom(ContactRoom room) {
  constexpr std::size_t kPointsOfTwoBodies = 1024;  // on a fine mesh, say
  entries_.reserve(room.contacts);
  estimator_.reserve(kPointsOfTwoBodies);
}

// A contact that pushes across a gap leaves its bodies closing just fast enough to use that up.
bool ContactReport::hasClosed(Contact& contact, float dt) const {
  constexpr float kNearly = 0.9F;
  const auto speedOf = [&](JPH::BodyID id, Vec3 arm) {
    return dot(toKeel(space_.body(id.GetIndex()).GetPointVelocityCOM(toJolt(arm))), contact.normal);
  };
  return std::ranges::any_of(contact.points(), [&](const Contact::Point& point) {
    const float closing = speedOf(contact.key.GetBody1ID(), point.onA - contact.centerA) -
                          speedOf(contact.key.GetBody2ID(), point.onA - contact.centerB);
    return closing * dt > kNearly * point.separation;
  });
}

void ContactReport::list(std::span<ThreadBuffer> buffers, float dt,
                         detail::Vector<TouchingPair>& touching) {
  entries_.clear();

  for (ThreadBuffer& buffer : buffers) {
    for (std::span<Contact> rest = buffer.contacts; !rest.empty();) {
      std::size_t count = 1;
      while (count < rest.size() && sameBodies(rest.front(), rest[count])) ++count;
      const std::span found = rest.first(count);
      const auto isApart = [&](Contact& contact) {
        return !contact.touches && !hasClosed(contact, dt);
      };
      listBodyPair({found.begin(), std::remove_if(found.begin(), found.end(), isApart)}, touching);
      rest = rest.subspan(count);
    }
  }
}

void ContactReport::listBodyPair(std::span<Contact> contacts,
                                 detail::Vector<TouchingPair>& touching) {
  if (contacts.size() > 1) std::ranges::sort(contacts, {}, rankOf);
  const auto count = static_cast<std::uint32_t>(contacts.size());
  for (std::uint32_t i = 0; i < count; ++i) {
    if (i > 0 && sameColliders(contacts[i - 1], contacts[i])) continue;
    touching.push_back({contacts[i].a, contacts[i].b});
    entries_.push_back({contacts.data(), count, i});
  }
}

// Estimates what it takes to stop two bodies from closing, given all of their contacts. Jolt 5.5
// solves only a part of that in the first step, since the bodies may still use up their gap.
// Where it solved more, as under a stack, that is the answer.
void ContactReport::estimateImpulses(std::span<Contact> contacts) {
  const JPH::SubShapeIDPair& key = contacts.front().key;
  const float bounceThreshold = space_.system().GetPhysicsSettings().mMinVelocityForRestitution;
  estimator_.begin(inverseMassOf(space_.body(key.GetBody1ID().GetIndex())),
                   inverseMassOf(space_.body(key.GetBody2ID().GetIndex())));
  for (Contact& contact : contacts) {
    contact.estimated = true;
    for (Contact::Point& point : contact.points()) {
      const float bounce = point.closingSpeed > bounceThreshold ? contact.restitution : 0;
      estimator_.addPoint(toKit(contact.normal),
                          {toKit(point.onA - contact.centerA), toKit(point.onA - contact.centerB)},
                          point.closingSpeed * (1 + bounce), point.estimate);
    }
  }
  estimator_.solve();

  float excess = 0;
  for (Contact& contact : contacts) {
    for (const float impulse : solvedImpulsesOf(space_.system(), contact.key)) excess += impulse;
    for (const Contact::Point& point : contact.points()) excess -= point.estimate;
  }
  if (excess <= 0) return;
  for (Contact& contact : contacts) {
    const std::array impulses = solvedImpulsesOf(space_.system(), contact.key);
    for (std::size_t i = 0; i < contact.count; ++i) contact.storage[i].estimate = impulses[i];
  }
}

void ContactReport::describeContact(std::size_t index, ContactPhase phase,
                                    std::vector<ContactPoint>& points) {
  const Entry& entry = entries_[index];
  const std::span<Contact> pairContacts(entry.pairContacts, entry.count);
  const Contact& first = pairContacts[entry.first];
  const bool solved = phase == ContactPhase::Stay;
  if (phase == ContactPhase::Start && !first.estimated) estimateImpulses(pairContacts);

  for (Contact& contact : pairContacts.subspan(entry.first)) {
    if (!sameColliders(contact, first)) break;
    const auto impulses =
        solved ? solvedImpulsesOf(space_.system(), contact.key) : std::array<float, 4>{};
    const JPH::SubShapeIDPair& key = contact.key;
    const std::uint32_t triangle =
        Bodies::triangleAt(space_.body(key.GetBody1ID().GetIndex()), key.GetSubShapeID1(),
                           space_.body(key.GetBody2ID().GetIndex()), key.GetSubShapeID2());
    for (std::size_t i = 0; i < contact.count; ++i) {
      const Contact::Point& point = contact.storage[i];
      points.push_back({point.onA, point.onA + contact.normal * point.separation, contact.normal,
                        point.separation, solved ? impulses[i] : point.estimate, triangle});
    }
  }
}

}  // namespace keel::jolt
