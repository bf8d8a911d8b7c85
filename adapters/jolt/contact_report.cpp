#include "contact_report.hpp"

#include <algorithm>
#include <tuple>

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

void ContactReport::list(std::span<Lane> lanes, std::vector<TouchingPair>& touching) {
  entries_.clear();
  solved_.forget();

  for (Lane& lane : lanes) {
    for (std::span<Contact> rest = lane.contacts; !rest.empty();) {
      std::size_t count = 1;
      while (count < rest.size() && sameBodies(rest.front(), rest[count])) ++count;
      listBodyPair(rest.first(count), touching);
      rest = rest.subspan(count);
    }
  }

  // These may repeat a pair from above, and always come after it.
  for (Lane& lane : lanes) {
    for (Contact& contact : lane.late) listBodyPair({&contact, 1}, touching);
  }
}

void ContactReport::listBodyPair(std::span<Contact> contacts, std::vector<TouchingPair>& touching) {
  if (contacts.size() > 1) std::ranges::sort(contacts, {}, rankOf);
  const auto count = static_cast<std::uint32_t>(contacts.size());
  for (std::uint32_t i = 0; i < count; ++i) {
    if (i > 0 && sameColliders(contacts[i - 1], contacts[i])) continue;
    touching.push_back({contacts[i].a, contacts[i].b});
    entries_.push_back({contacts.data(), count, i});
  }
}

void ContactReport::describe(std::size_t index, ContactPhase phase,
                             std::vector<ContactPoint>& points) {
  const Entry& entry = entries_[index];
  const std::span<Contact> ofBodies(entry.ofBodies, entry.count);
  const Contact& first = ofBodies[entry.first];
  const bool solved = phase == ContactPhase::Stay && first.cached;
  if (!solved && !first.estimated) estimator_.estimate(space_, ofBodies);

  for (Contact& contact : ofBodies.subspan(entry.first)) {
    if (!sameColliders(contact, first)) break;
    const auto impulses = solved ? solved_.of(space_.system(), contact) : std::array<float, 4>{};
    for (std::size_t i = 0; i < contact.count; ++i) {
      const Contact::Point& point = contact.storage[i];
      points.push_back({point.onA, point.onA + contact.normal * point.separation, contact.normal,
                        point.separation, solved ? impulses[i] : point.estimate});
    }
  }
}

}  // namespace keel::jolt
