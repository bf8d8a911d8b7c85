// How a game lists its own state, so that it can be saved, loaded, hashed and compared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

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
/// It takes numbers, enums, ids, strings, arrays, optionals, variants, tuples, sequences, ordered
/// maps and sets, bitsets, durations, the standard random engines, and plain structs of those with
/// up to 16 members and no bit-field. Any other class needs a member `void
/// describe(keel::net::Archive&)`, which also names its fields in a desync report. For a class that
/// is not yours, declare `void describe(keel::net::Archive&, T&)` in `keel::net`.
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
    } else if constexpr (requires { describe(*this, value); }) {
      describe(*this, value);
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
    } else if constexpr (requires { value.flip(); }) {
      visitBits(value);
    } else if constexpr (kIsList<T>) {
      visitList(value);
    } else {
      visitOther(value);
    }
  }

  // A struct of the game's may have a `begin`, and other members too.
  template <class T>
  static constexpr bool kIsList = std::is_array_v<T> || requires(T list) {
    list.begin();
    requires requires {
      std::tuple_size<T>::value;
    } ||(!std::is_aggregate_v<T> && requires { list.resize(0); });
  };

  template <class T>
  void visitOther(T& value) {
    const auto visitEach = [this](auto&... members) {
      [[maybe_unused]] std::size_t index = 0;
      (this->item(index++, members), ...);
    };
    if constexpr (std::is_aggregate_v<T>) {
      detail::withMembers(value, visitEach);
    } else if constexpr (requires { value.valueless_by_exception(); }) {
      visitVariant(value, std::make_index_sequence<std::variant_size_v<T>>());
    } else if constexpr (requires { typename T::period; }) {
      auto ticks = value.count();
      visit(ticks);
      value = T(ticks);
    } else if constexpr (requires { value.discard(1); }) {
      static_assert(std::has_unique_object_representations_v<T>, "this engine needs a `describe`");
      stopped_ = numbers(Number::Unsigned, &value, 1, sizeof(T)) < sizeof(T);
    } else {
      static_assert(
          requires { std::tuple_size<T>::value; }, "this type needs a `describe`");
      std::apply(visitEach, value);
    }
  }

  template <class Variant, std::size_t... Indexes>
  void visitVariant(Variant& value, std::index_sequence<Indexes...> /*all*/) {
    auto index = static_cast<std::uint8_t>(value.index());
    (*this)("index", index);
    stopped_ = stopped_ || index >= sizeof...(Indexes);
    if (stopped_) return;
    ((index == Indexes ? visit(value.index() == Indexes ? std::get<Indexes>(value)
                                                        : value.template emplace<Indexes>())
                       : void()),
     ...);
  }

  template <class Bits>
  void visitBits(Bits& bits) {
    if constexpr (requires { bits.resize(0); }) bits.resize(length(bits.size()));
    for (std::size_t index = 0; index < bits.size() && !stopped_; ++index) {
      bool bit = bits[index];
      item(index, bit);
      bits[index] = bit;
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
