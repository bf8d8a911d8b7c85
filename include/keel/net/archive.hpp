// How a game lists its own state, so that it can be saved, loaded, hashed and compared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <type_traits>
#include <utility>

#include "keel/ids.hpp"
#include "keel/math.hpp"
#include "keel/net/detail/members.hpp"

namespace keel::net {

/// Visits a game's variables. One function that names each of them serves for every purpose:
///
/// ```
/// [&](keel::net::Archive& archive) { archive("score", score)("bullets", bullets); }
/// ```
///
/// It takes numbers, enums, ids, strings, arrays, optionals, pairs, sequences, ordered maps and
/// sets, and plain structs of those with up to 16 members. Any other class needs a member
/// `void describe(keel::net::Archive&)`, which also gives its fields names in a desync report.
///
/// Between platforms use integers of a fixed width. Store ids, and not handles or pointers.
class Archive {
 public:
  template <class T>
  Archive& operator()(std::string_view name, T& value) {
    if (stopped_) return *this;
    visit(value);
    if (stopped_) blame(name, 0);
    return *this;
  }

  /// Whether the variables are being overwritten, so that what is derived from them is stale.
  bool loading() const { return loading_; }

 protected:
  enum class Number { Flag, Signed, Unsigned, Real, Body, Collider, OtherId };

  explicit Archive(bool loading) : loading_(loading) {}
  ~Archive() = default;

  /// Visits `count` numbers of `size` bytes, and returns how many came before one that stops it.
  virtual std::size_t numbers(Number kind, void* first, std::size_t size, std::size_t count) = 0;

  /// Returns whether a list that is being loaded can have this many items.
  virtual bool hasRoomFor(std::size_t /*count*/) const { return true; }

  /// Once the walk has stopped, gets each part of the path to there, innermost first. A part with
  /// no name is an index.
  virtual void blame(std::string_view /*name*/, std::size_t /*index*/) {}

  bool stopped() const { return stopped_; }

 private:
  template <class T>
  static constexpr Number numberFor() {
    if (std::is_same_v<T, bool>) return Number::Flag;
    if (std::is_floating_point_v<T>) return Number::Real;
    return std::is_signed_v<T> ? Number::Signed : Number::Unsigned;
  }

  void number(Number kind, void* value, std::size_t size) {
    stopped_ = numbers(kind, value, size, 1) == 0;
  }

  template <class T>
  void visit(T& value) {
    if constexpr (requires { value.describe(*this); }) {
      value.describe(*this);
    } else if constexpr (std::is_arithmetic_v<T>) {
      static_assert(sizeof(T) <= sizeof(double), "a long double differs between platforms");
      number(numberFor<T>(), &value, sizeof(T));
    } else if constexpr (std::is_enum_v<T>) {
      number(numberFor<std::underlying_type_t<T>>(), &value, sizeof(T));
    } else if constexpr (requires { T::fromBits(0); }) {
      visitId(value);
    } else if constexpr (std::is_same_v<T, Vec3>) {
      (*this)("x", value.x)("y", value.y)("z", value.z);
    } else if constexpr (std::is_same_v<T, Quat>) {
      (*this)("x", value.x)("y", value.y)("z", value.z)("w", value.w);
    } else if constexpr (std::is_same_v<T, Pose>) {
      (*this)("position", value.position)("rotation", value.rotation);
    } else if constexpr (requires { typename T::first_type; }) {
      (*this)("first", value.first)("second", value.second);
    } else if constexpr (requires { value.has_value(); }) {
      visitOptional(value);
    } else if constexpr (requires { typename T::key_type; }) {
      visitSorted(value);
    } else if constexpr (requires { std::begin(value); }) {
      visitList(value);
    } else {
      static_assert(std::is_aggregate_v<T>, "this type needs a `void describe(Archive&)`");
      detail::withMembers(value, [this](auto&... members) {
        std::size_t index = 0;
        (this->item(index++, members), ...);
      });
    }
  }

  template <class T>
  void item(std::size_t index, T& value) {
    if (stopped_) return;
    visit(value);
    if (stopped_) blame({}, index);
  }

  template <class AnId>
  void visitId(AnId& id) {
    std::uint64_t bits = id.bits();
    constexpr Number kOther =
        std::is_base_of_v<ColliderId, AnId> ? Number::Collider : Number::OtherId;
    number(std::is_base_of_v<BodyId, AnId> ? Number::Body : kOther, &bits, sizeof bits);
    if (loading_) id = AnId::fromBits(bits);
  }

  template <class Optional>
  void visitOptional(Optional& value) {
    bool isSet = value.has_value();
    (*this)("isSet", isSet);
    if (stopped_) return;
    if (!isSet) return value.reset();
    if (!value.has_value()) value = typename Optional::value_type{};
    visit(*value);
  }

  std::size_t length(std::size_t present) {
    auto count = static_cast<std::uint32_t>(present);
    (*this)("size", count);
    stopped_ = stopped_ || !hasRoomFor(count);
    return stopped_ ? present : count;
  }

  template <class List>
  void visitList(List& list) {
    using Item = std::remove_reference_t<decltype(*std::begin(list))>;
    if constexpr (requires { list.resize(0); }) list.resize(length(list.size()));
    if (stopped_) return;
    if constexpr (std::is_arithmetic_v<Item> && requires { std::data(list); }) {
      const std::size_t count = std::size(list);
      const std::size_t done = numbers(numberFor<Item>(), std::data(list), sizeof(Item), count);
      stopped_ = done < count;
      if (stopped_) blame({}, done);
    } else {
      std::size_t index = 0;
      for (Item& each : list) item(index++, each);
    }
  }

  template <class Sorted>
  void visitSorted(Sorted& sorted) {
    static_assert(
        requires { typename Sorted::key_compare; },
        "a hash table's order differs between peers, so use std::map or std::set");
    using Key = typename Sorted::key_type;
    constexpr bool kIsMap = requires { typename Sorted::mapped_type; };
    const std::size_t count = length(sorted.size());
    if (loading_ && !stopped_) sorted.clear();
    auto entry = sorted.begin();
    for (std::size_t index = 0; index < count && !stopped_; ++index, ++entry) {
      if (loading_) {
        Key key{};
        item(index, key);
        if constexpr (kIsMap) {
          entry = sorted.emplace_hint(sorted.end(), std::move(key), typename Sorted::mapped_type{});
        } else {
          entry = sorted.emplace_hint(sorted.end(), std::move(key));
        }
      } else if constexpr (kIsMap) {
        item(index, const_cast<Key&>(entry->first));  // only a load writes
      } else {
        item(index, const_cast<Key&>(*entry));
      }
      if constexpr (kIsMap) item(index, entry->second);
    }
  }

  bool loading_, stopped_{};
};

namespace detail {

/// A variable of any type that an `Archive` takes.
struct Described {
  template <class T>
  static Described of(T& value) {
    return {&value, [](void* held, Archive& archive) { archive("value", *static_cast<T*>(held)); }};
  }

  void operator()(Archive& archive) const { describe(value, archive); }

  void* value;
  void (*describe)(void* value, Archive& archive);
};

}  // namespace detail
}  // namespace keel::net
