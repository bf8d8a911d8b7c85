// Ids: small values that name a world's objects, for a game's components to hold.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view>  // the lightest header that declares std::hash
#include <type_traits>

#include "keel/detail/handle.hpp"

namespace keel {

/// Names one object of one world. Null by default, and `std::hash` takes it.
///
/// Ids order by creation. A removed object's id is not given to another, so using it is caught,
/// but see `RestoreOptions::rewindIds`. Two worlds that are given the same calls issue the same
/// ids, so neither can tell the other's from its own. A handle does know its world.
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

/// The type of an argument or a field that takes an id or a handle. It is the id, and compares as
/// that. Given a handle it also remembers the handle's world, and any other world refuses it with
/// `StaleHandle`. To name the object with the same id in another world, pass `handle.id()`.
template <class Tag>
class IdOrHandle : public Id<Tag> {
 public:
  constexpr IdOrHandle() = default;

  template <class From, class = std::enable_if_t<std::is_convertible_v<const From&, Id<Tag>>>>
  constexpr IdOrHandle(const From& from) : Id<Tag>(plain(from)) {
    if constexpr (std::is_base_of_v<detail::Handle<Id<Tag>>, From>) world_ = worldRefOf(from);
  }

 private:
  friend struct detail::HandleAccess;

  static constexpr Id<Tag> plain(Id<Tag> id) { return id; }

  detail::WorldRef world_{};
};

using BodyRef = IdOrHandle<BodyTag>;
using ColliderRef = IdOrHandle<ColliderTag>;
using JointRef = IdOrHandle<JointTag>;
using MaterialRef = IdOrHandle<MaterialTag>;
using FieldRef = IdOrHandle<FieldTag>;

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
template <class Tag>  // NOLINTNEXTLINE(bugprone-std-namespace-modification): a specialisation
struct std::hash<keel::IdOrHandle<Tag>> : std::hash<keel::Id<Tag>> {};
/// @endcond
