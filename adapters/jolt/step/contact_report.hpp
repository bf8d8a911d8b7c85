// Turns the contacts of a step into its touching pairs, and describes those that the core asks for.
//
// The order of the pairs follows the threads, and the core sorts them. The order of one pair's
// points, which reaches the game, follows only from ids.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "jolt/bodies/space.hpp"
#include "jolt/step/thread_buffers.hpp"
#include "keel/events.hpp"
#include "keel/solver/step_output.hpp"
#include "kit/contacts/impact.hpp"

namespace keel::jolt {

class ContactReport {
 public:
  explicit ContactReport(const Space& space) : space_(space) {}

  void makeRoom(ContactRoom room);
  void shrinkToFit() { release(entries_, estimator_); }

  /// Lists the touching pairs. The buffers must then be left alone until the last
  /// `describeContact`.
  void list(std::span<ThreadBuffer> buffers, float dt, detail::Vector<TouchingPair>& touching);
  void describeContact(std::size_t index, ContactPhase phase, std::vector<ContactPoint>& points);

 private:
  /// Where to find one touching pair's contacts, among all those of its two bodies.
  struct Entry {
    Contact* pairContacts;
    std::uint32_t count, first;
  };

  bool hasClosed(Contact& contact, float dt) const;
  void listBodyPair(std::span<Contact> contacts, detail::Vector<TouchingPair>& touching);
  void estimateImpulses(std::span<Contact> contacts);

  const Space& space_;
  detail::Vector<Entry> entries_;
  kit::ImpactEstimator estimator_;
};

}  // namespace keel::jolt
