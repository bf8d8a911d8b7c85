// Writes any tabled value as bytes, for a file or for a hash. docs/formats.md gives the rules.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "keel/solver/bytes.hpp"
#include "schema/same_bits.hpp"
#include "schema/tables/fields.hpp"
#include "shapes/shared_geometry.hpp"

namespace keel::detail {

/// What a file defines once and then refers to: shapes with points, and the names of field laws.
class Catalog {
 public:
  static constexpr std::uint8_t kLawTag = 0xFF;
  static constexpr std::uint8_t kPaddingTag = 0xFE;

  /// Equal shapes have one index, whether or not they share their points.
  std::uint32_t indexOf(const Shape& shape);
  bool knows(const Shape& shape) const;

  /// Gives the next index to a new shape that the file brings in some other way.
  void adopt(const Shape& shape);

  void noteLaw(const std::string& name);

  /// Pads the definitions, if they and `otherBytes` are too few for a reader to allow `points`
  /// points. It adds at most `most` bytes.
  void padFor(std::uint64_t points, std::uint64_t otherBytes, std::uint64_t most = UINT32_MAX / 2);

  /// Forgets every shape if it knows more than `count`. One that is used again is defined again.
  void forgetShapesPast(std::size_t count) {
    if (shapes_.size() > count) shapes_.clear();
  }

  /// Returns the definitions that were made since the last call.
  std::vector<std::byte> takeDefinitions() { return std::exchange(definitions_, {}); }

 private:
  std::map<Digest, std::uint32_t> shapes_;
  std::set<std::string> laws_;
  std::vector<std::byte> definitions_;
  std::uint32_t shapesDefined_{};
};

/// Returns the hash of a shape that has points. It is worked out once, and kept with the shape.
Digest digestOf(const Shape& shape);

template <class T>
inline constexpr bool kIsFixedArray = std::is_array_v<T>;
template <class T, std::size_t Count>
inline constexpr bool kIsFixedArray<std::array<T, Count>> = true;

class Encoder {
 public:
  /// With no catalog, the bytes are for a hash: labels are left out, and points become a digest.
  Encoder(ByteWriter& out, Catalog* catalog) : out_(out), catalog_(catalog) {}

  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  void putVarint(std::uint64_t bits);

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
      out_.put(static_cast<std::uint8_t>(value));
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, Mat3>) {
      out_.put(value);
    } else if constexpr (AnyId<T>) {
      out_.put(value.bits());
    } else if constexpr (Nullable<T>) {
      if constexpr (requires { value.has_value(); }) put(value.has_value());
      if (value) put(*value);  // a pointer is never null
    } else if constexpr (HasAlternatives<T>) {
      put(value.type());
      visitHeld(value, [&](const auto& held) { this->putHeld(value, held); });
    } else if constexpr (Closed<T>) {
      forEachRow<T>([&](const auto& row) { this->put(value.*row.member); });
    } else if constexpr (Tabled<T>) {
      catalog_ != nullptr ? putForFile(value) : putForHash(value);
    } else {
      if (!kIsFixedArray<T>) out_.put(static_cast<std::uint32_t>(std::size(value)));
      for (const auto& element : value) put(element);
    }
  }

  template <class Heap>
  void put(const std::vector<std::byte, Heap>& bytes) {
    out_.put(static_cast<std::uint32_t>(bytes.size()));
    out_.putBytes(bytes);
  }

  void put(const TileArray& tiles);

  template <class T>
  static bool hasDefault(const T& value, const auto& row) {
    return sameBits(value.*row.member, defaultOf<T>().*row.member);
  }

  // A bit for each row says whether its field follows. One that has its default does not.
  template <class T>
  void putForFile(const T& value) {
    std::uint64_t present = 0;
    int index = 0;
    forEachRow<T>([&](const auto& row) {
      present |= std::uint64_t{row.required || !hasDefault(value, row)} << index++;
    });
    putVarint(present);
    forEachRow<T>([&](const auto& row) {
      if ((std::exchange(present, present >> 1) & 1) != 0) this->put(value.*row.member);
    });
  }

  // A field that came after version 1 counts only where it differs from its default, so that adding
  // a row changes no world's hash.
  template <class T>
  void putForHash(const T& value) {
    std::uint8_t index = 0;
    forEachRow<T>([&](const auto& row) {
      ++index;
      if (row.label || (row.since > 1 && hasDefault(value, row))) return;
      if (row.since > 1) out_.put(index);
      this->put(value.*row.member);
    });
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
