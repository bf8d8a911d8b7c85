// Ids: small values that name a world's objects, for a game's components to hold.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view>  // the lightest header that declares std::hash

namespace keel {

/// Names one object of one world. Null by default, and `std::hash` takes it.
///
/// Ids order by creation. A removed object's id is not given to another, so using it is caught,
/// but see `RestoreOptions::rewindIds`. Two worlds that are given the same calls issue the same
/// ids, so neither can tell the other's from its own.
template <class Tag>
class Id {
 public:
  /// The id as a number, to store or send. Null is 0.
  constexpr std::uint64_t bits() const { return bits_; }

  static constexpr Id fromBits(std::uint64_t bits) {
    Id id;
    id.bits_ = bits;
    return id;
  }

  /// Whether the id is not null. Only the world knows whether the object still exists.
  constexpr explicit operator bool() const { return bits_ != 0; }

  constexpr auto operator<=>(const Id&) const = default;

 private:
  std::uint64_t bits_{};
};

using BodyId = Id<struct BodyTag>;
using ColliderId = Id<struct ColliderTag>;
using JointId = Id<struct JointTag>;
using MaterialId = Id<struct MaterialTag>;
using FieldId = Id<struct FieldTag>;

/// How many of an id's low bits hold its slot.
inline constexpr int kSlotBits = 24;

/// A small index for side tables kept in arrays. No two live objects of one kind share a slot, and
/// a removed object's slot is used again before a new one is.
template <class Tag>
constexpr std::uint32_t slotOf(Id<Tag> id) {
  return static_cast<std::uint32_t>(id.bits() & ((std::uint64_t{1} << kSlotBits) - 1));
}

/// The object's place in the order of creation of its kind, counted from 1.
template <class Tag>
constexpr std::uint64_t serialOf(Id<Tag> id) {
  return id.bits() >> kSlotBits;
}

}  // namespace keel

/// @cond
template <class Tag>
struct std::hash<keel::Id<Tag>> {  // NOLINT(bugprone-std-namespace-modification): a specialisation
  std::size_t operator()(keel::Id<Tag> id) const noexcept {
    return std::hash<std::uint64_t>{}(id.bits());
  }
};
/// @endcond
