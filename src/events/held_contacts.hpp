// The points of contacts that the adapter cannot be asked about: those that the core found itself,
// and those of a solve that another has followed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "events/pair_set.hpp"
#include "keel/events.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class HeldContacts {
 public:
  struct Contact {
    Pair pair;             ///< The lower id first, which the points have as `a`.
    std::uint32_t moment;  ///< The pieces of a contact that were found together share this.
    std::uint32_t first, count;
  };

  void clear() {
    contacts_.clear();
    points_.clear();
  }

  /// Adds a piece of the contact between two colliders, whose points have them as `a` and `b`.
  void add(ColliderId a, ColliderId b, std::uint32_t moment, std::span<const ContactPoint> points);

  template <class Test>
  void eraseIf(Test test) {
    std::erase_if(contacts_, test);
  }

  /// Leaves each pair the pieces of the moment at which it pushed hardest, with their impulses
  /// scaled up to the sum over all moments.
  void merge();

  std::span<const Contact> contacts() const { return contacts_; }
  std::span<const ContactPoint> pointsOf(const Contact& contact) const {
    return std::span(points_).subspan(contact.first, contact.count);
  }

 private:
  Vector<Contact> contacts_;
  Vector<ContactPoint> points_;
};

}  // namespace keel::detail
