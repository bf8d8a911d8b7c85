#include "events/held_contacts.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace keel::detail {

void HeldContacts::add(ColliderId a, ColliderId b, std::uint32_t moment,
                       std::span<const ContactPoint> points) {
  contacts_.push_back({lowerFirst(a, b), moment, static_cast<std::uint32_t>(points_.size()),
                       static_cast<std::uint32_t>(points.size())});
  for (ContactPoint point : points) {
    if (b < a) {
      std::swap(point.pointOnA, point.pointOnB);
      point.normal = -point.normal;
    }
    points_.push_back(point);
  }
}

void HeldContacts::merge() {
  std::ranges::sort(contacts_, {}, [](const Contact& contact) {
    return std::tuple(contact.pair, contact.moment, contact.first);
  });
  std::size_t kept = 0;
  for (std::size_t next = 0; next < contacts_.size();) {
    const Pair pair = contacts_[next].pair;
    const auto isOfPair = [&] { return next < contacts_.size() && contacts_[next].pair == pair; };
    std::span<const Contact> hardest;
    float most = 0;
    float total = 0;
    while (isOfPair()) {
      const std::size_t start = next;
      float impulse = 0;
      for (; isOfPair() && contacts_[next].moment == contacts_[start].moment; ++next) {
        for (const ContactPoint& point : pointsOf(contacts_[next])) impulse += point.impulse;
      }
      if (hardest.empty() || impulse > most) {
        hardest = std::span(contacts_).subspan(start, next - start);
        most = impulse;
      }
      total += impulse;
    }
    for (const Contact contact : hardest) {
      for (ContactPoint& point : std::span(points_).subspan(contact.first, contact.count))
        point.impulse = most > 0 ? point.impulse / most * total : 0;
      contacts_[kept++] = contact;
    }
  }
  contacts_.resize(kept);
}

}  // namespace keel::detail
