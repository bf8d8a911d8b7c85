// Writes any reflected value as bytes. docs/formats.md gives the rules.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "keel/solver/bytes.hpp"
#include "world/desc_members.hpp"

namespace keel::detail {

/// What a file defines once and then refers to: shapes with points, and the names of field laws.
class Catalog {
 public:
  static constexpr std::uint8_t kLawTag = 0xFF;

  /// Equal shapes have one index, whether or not they share their points.
  std::uint32_t indexOf(const Shape& shape);
  void noteLaw(const std::string& name);

  /// Those made since the last call.
  std::vector<std::byte> takeDefinitions() { return std::exchange(definitions_, {}); }

 private:
  std::map<Digest, std::uint32_t> shapes_;
  std::set<std::string> laws_;
  std::vector<std::byte> definitions_;
};

/// Of a shape with points. It is worked out once.
Digest digestOf(const Shape& shape);

class Encoder {
 public:
  /// With no catalog, the bytes are for a hash: labels are left out, and points become a digest.
  Encoder(ByteWriter& out, Catalog* catalog) : out_(out), catalog_(catalog) {}

  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
      out_.put(static_cast<std::uint8_t>(value));
    } else if constexpr (std::is_arithmetic_v<T>) {
      out_.put(value);
    } else if constexpr (kIsFixedArray<T>) {
      for (const auto& element : value) put(element);
    } else if constexpr (HasAlternatives<T>) {
      putAlternative(value);
    } else if constexpr (Reflected<T>) {
      allMembers<T>([&](const auto& member) {
        if (!member.label || catalog_ != nullptr) put(value.*member.pointer);
        return true;
      });
    } else {
      out_.put(static_cast<std::uint32_t>(value.size()));
      for (const auto& element : value) put(element);
    }
  }

  template <class Tag>
  void put(const Id<Tag>& id) {
    out_.put(id.bits());
  }

  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  void put(const std::vector<std::byte>& bytes) {
    out_.put(static_cast<std::uint32_t>(bytes.size()));
    out_.putBytes(bytes);
  }

  template <class Holder>
  void putAlternative(const Holder& holder) {
    put(holder.type());
    Alternatives<Holder>::visit(holder, [&](const auto& held) { putHeld(holder, held); });
  }

  template <class Holder, class Held>
  void putHeld(const Holder& holder, const Held& held) {
    if constexpr (std::is_same_v<Holder, Shape> && !std::is_trivially_copyable_v<Held>) {
      catalog_ != nullptr ? out_.put(catalog_->indexOf(holder)) : out_.put(digestOf(holder));
    } else {
      if constexpr (std::is_same_v<Held, CustomField>) {
        if (catalog_ != nullptr) catalog_->noteLaw(held.name);
      }
      put(held);
    }
  }

  ByteWriter& out_;
  Catalog* catalog_;
};

}  // namespace keel::detail
