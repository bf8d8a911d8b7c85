// Makes the contacts of leaves that have moved, in an order that does not depend on the tree.
//
// Box2D finds pairs in the order of its tree, and takes the fixture with the lower node index as A.
// Here both follow the leaves' names. Box2D also searches one body's contacts for each pair that it
// finds, which is quadratic for a floor under a crowd or a body of many colliders.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "box2d/common/state.hpp"
#include "box2d/internals/leaves.hpp"

namespace keel::box2d {

class PairSearch {
 public:
  explicit PairSearch(State& state) : state_(state) {}

  /// Makes and files the contacts of the leaves that have moved or been refiltered.
  void run();

  /// Files the contacts that Box2D has just made by itself, as it does after an impact.
  void adoptNewContacts();

  void makeRoom(const Capacity& capacity);
  void shrinkToFit();

 private:
  using Names = std::pair<LeafName, LeafName>;  ///< The lesser name is first.

  struct Candidate {
    Names names;
    const b2FixtureProxy* a;
    const b2FixtureProxy* b;
  };

  Names namesOf(b2Contact& contact) const;
  void consider(const b2FixtureProxy& a, const b2FixtureProxy& b);
  void dropKnownPairs();

  State& state_;
  detail::Vector<Candidate> candidates_;

  /// The slots of bodies that had too many contacts to search for a candidate, and those contacts.
  detail::Vector<std::uint32_t> crowded_;
  detail::Vector<Names> known_;

  detail::Vector<std::pair<Names, b2Contact*>> adopted_;
};

}  // namespace keel::box2d
