// Reads JSON into structs that have field tables.
//
// There is one `read` for each type of field. Each returns whether it passed, and words a refusal
// as
//
//   line 7: bodies[1].colliders[0].shape.radius is "big"; it must be a number
#pragma once

#include <fmt/format.h>

#include <charconv>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "modules/io/json.hpp"
#include "modules/io/keys.hpp"
#include "modules/io/wording.hpp"

namespace keel::io::detail {

/// Parses "255" or "0xff", for tools whose numbers cannot hold 64 bits.
inline std::optional<std::uint64_t> parseWhole(std::string_view text) {
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  if (hex) text.remove_prefix(2);
  std::uint64_t number = 0;
  const char* end = std::to_address(text.end());
  const auto parsed = std::from_chars(std::to_address(text.begin()), end, number, hex ? 16 : 10);
  if (parsed.ec != std::errc{} || parsed.ptr != end) return std::nullopt;
  return number;
}

/// `Format` derives from this, and adds a `read` for each type of its own.
template <class Format>
class TableReader {
  friend Format;
  using Kind = JsonValue::Kind;

  /// `what` is the kind of file, for messages.
  TableReader(const JsonDocument& document, const char* what) : document_(document), what_(what) {}

  Format& whole() { return static_cast<Format&>(*this); }

  // With no dimension, which is refused in the end, a 2D form is not the fault to report.
  bool planar() const { return dimension_ != Dimension::Three; }

  // The version decides how the rest is read, wherever in the file it stands.
  bool readVersion(const JsonValue& root) {
    if (root.kind != Kind::Object) return mustBe(root, "an object");
    const JsonValue* value = document_.find(root, "version");
    if (value == nullptr) return true;
    if (!readField(*value, version_)) return false;
    return (version_ >= 1 && version_ <= kFormatVersion) ||
           fail(*value, "version",
                fmt::format("is {}; this Keel reads versions 1 to {}", version_, kFormatVersion),
                ErrorCode::Incompatible);
  }

  // A format may check each value once it is read.
  static bool accepts(const JsonValue& /*value*/, const RowInfo& /*row*/) { return true; }

  template <class T>
  bool readField(const JsonValue& value, T& out, const RowInfo& row = {}) {
    if constexpr (OneOf<T, Vec3, int, float, std::vector<float>>) {
      return read(value, out, row) && whole().accepts(value, row);
    } else {
      return whole().read(value, out) && whole().accepts(value, row);
    }
  }

  template <class T>
  bool readField(const JsonValue& value, std::optional<T>& out, const RowInfo& row = {}) {
    if (value.kind == Kind::Null && !row.required) return true;
    return readField(value, out.emplace(), row);
  }

  bool read(const JsonValue& value, bool& out) {
    if (value.kind != Kind::Boolean) return mustBe(value, "true or false");
    out = value.boolean;
    return true;
  }

  bool read(const JsonValue& value, float& out, const RowInfo& row = {}) {
    if (row.unbounded != 0 && !value.isNumber()) return readInfinity(value, out);
    if (row.holes && value.kind == Kind::Null) {
      out = kHole;
      return true;
    }
    if (!value.isNumber())
      return mustBe(value, row.holes ? "a number, or null for a hole" : "a number");
    out = value.number();
    return true;
  }

  bool readInfinity(const JsonValue& value, float& out) {
    std::string_view word = value.kind == Kind::String ? document_.stringOf(value) : "";
    const bool negative = word.starts_with('-');
    if (negative) word.remove_prefix(1);
    if (!sameWord(word, "infinity")) return mustBe(value, R"(a number, "infinity" or "-infinity")");
    out = negative ? -kInfinity : kInfinity;
    return true;
  }

  template <OneOf<int, std::uint8_t, std::uint32_t, std::uint64_t> Whole>
  bool read(const JsonValue& value, Whole& out) {
    constexpr auto kMost = static_cast<std::uint64_t>(std::numeric_limits<Whole>::max());
    const std::optional<std::uint64_t> number = value.kind == Kind::String && kMost == UINT64_MAX
                                                    ? parseWhole(document_.stringOf(value))
                                                    : value.asWhole();
    if (!number || *number > kMost) {
      return mustBe(value, fmt::format("a whole number from 0 to {}, in digits", kMost));
    }
    out = static_cast<Whole>(*number);
    return true;
  }

  // Only a field whose range says so may be negative.
  bool read(const JsonValue& value, int& out, const RowInfo& row) {
    if (!row.range || row.range->low >= 0 || value.asWhole()) return read(value, out);
    if (value.kind != Kind::Negative || value.number() < row.range->low) {
      return mustBe(value, fmt::format("a whole number from {:g} to {:g}, in digits",
                                       row.range->low, row.range->high));
    }
    out = static_cast<int>(value.negative);
    return true;
  }

  bool read(const JsonValue& value, std::string& out) {
    if (value.kind != Kind::String) return mustBe(value, "a string");
    out = document_.stringOf(value);
    return true;
  }

  bool read(const JsonValue& value, Dimension& out) {
    const std::uint64_t number = value.asWhole().value_or(0);
    if (number != 2 && number != 3) return mustBe(value, "2 or 3");
    out = static_cast<Dimension>(number);
    return true;
  }

  template <NamedEnum Enum>
  bool read(const JsonValue& value, Enum& out) {
    const std::optional<std::size_t> index = choose(value, wordsOf<Enum>());
    if (index) out = static_cast<Enum>(*index);
    return index.has_value();
  }

  static std::string choices(const std::vector<std::string>& words) {
    return listOf(
        std::vector<std::string_view>(words.begin() + (words[0].empty() ? 1 : 0), words.end()));
  }

  std::string guess(const JsonValue& value, const std::vector<std::string>& words) const {
    if (value.kind != Kind::String) return "";
    const std::vector<std::string_view> all(words.begin(), words.end());
    const std::string_view best = nearest(document_.stringOf(value), all);
    return isNear(document_.stringOf(value), best) ? ", and the nearest is " + quote(best) : "";
  }

  std::optional<std::size_t> choose(const JsonValue& value, const std::vector<std::string>& words) {
    for (std::size_t index = 0; value.kind == Kind::String && index < words.size(); ++index) {
      if (!words[index].empty() && sameWord(document_.stringOf(value), words[index])) return index;
    }
    mustBe(value, choices(words) + guess(value, words));
    return std::nullopt;
  }

  static bool isArrayOf(const JsonValue& value, std::size_t count) {
    return value.kind == Kind::Array && value.contents.count == count;
  }

  // Reads each element into `place(index)`.
  template <class Place>
  bool readElements(const JsonValue& array, const Place& place, const RowInfo& row = {}) {
    std::size_t index = 0;
    for (const JsonValue* at = array.first(); at != array.next(); at = at->next(), ++index) {
      if (!readField(*at, place(index), row)) return false;
    }
    return true;
  }

  bool readNumbers(const JsonValue& array, std::initializer_list<float*> numbers) {
    return readElements(array,
                        [numbers](std::size_t at) -> float& { return *numbers.begin()[at]; });
  }

  // Two numbers leave `z` at its default, which is 1 for a scale.
  bool read(const JsonValue& value, Vec3& out, const RowInfo& row) {
    const bool flat =
        planar() && row.form != VectorForm::HostPoint && row.form != VectorForm::HostDirection;
    if (flat && row.form == VectorForm::Angular) {
      if (value.isNumber()) return read(value, out.z);
      if (!isArrayOf(value, 3)) return mustBe(value, "a number or [0, 0, z]");
    }
    if (isArrayOf(value, 3) || (flat && isArrayOf(value, 2))) {
      return readNumbers(value, {&out.x, &out.y, &out.z});
    }
    return mustBe(value, flat ? "[x, y] or [x, y, z]" : "[x, y, z]");
  }

  bool read(const JsonValue& value, Quat& out) {
    if (isArrayOf(value, 4)) return readNumbers(value, {&out.x, &out.y, &out.z, &out.w});
    if (!planar()) return mustBe(value, "a quaternion [x, y, z, w]");
    float radians = 0;
    if (!value.isNumber()) return mustBe(value, "a number of radians or a quaternion [x, y, z, w]");
    read(value, radians);
    out = Quat::fromAngle(radians);
    return true;
  }

  bool read(const JsonValue& value, std::span<float, 3> numbers) {
    if (!isArrayOf(value, 3)) return mustBe(value, "a row of 3 numbers");
    return readElements(value, [numbers](std::size_t at) -> float& { return numbers[at]; });
  }

  bool read(const JsonValue& value, Mat3& out) {
    if (planar() && value.isNumber()) return read(value, out.m[2][2]);
    if (!isArrayOf(value, 3)) {
      return mustBe(value, planar() ? "a number or 3 rows of 3 numbers" : "3 rows of 3 numbers");
    }
    return readElements(
        value, [&out](std::size_t row) -> auto& { return out.m[row]; });
  }

  template <class T>
  bool read(const JsonValue& value, std::vector<T>& out, const RowInfo& row = {}) {
    if (value.kind != Kind::Array) return mustBe(value, "an array");

    // The list grows as elements pass, so that a long array of the wrong thing costs nothing.
    return readElements(
        value, [&out](std::size_t /*at*/) -> T& { return out.emplace_back(); }, row);
  }

  bool read(const JsonValue& value, TileArray& out) {
    std::vector<std::uint8_t> tiles;
    if (!read(value, tiles)) return false;
    out = tiles;
    return true;
  }

  template <HasAlternatives T>
  bool read(const JsonValue& value, T& out) {
    return readAlternative(value, out);
  }

  template <HasAlternatives T>
  bool readAlternative(const JsonValue& value, T& out) {
    const std::vector<std::string>& words = wordsOf<T>();
    if (value.kind != Kind::Object) {
      return mustBe(value, fmt::format(R"(an object, such as {{"type": "{}"}})",
                                       words[words[0].empty() ? 1 : 0]));
    }
    const JsonValue* type = document_.find(value, "type");
    for (const JsonValue* key = value.first(); type == nullptr && key != value.next();
         key = key->next()->next()) {
      if (isNear(document_.stringOf(*key), "type"))
        return refuseKey(*key, std::array<std::string_view, 1>{"type"});
    }
    if (type == nullptr)
      return fail(value, pathTo(value, "type"), "is missing; it must be " + choices(words));
    const std::optional<std::size_t> index = choose(*type, words);
    if (!index) return false;
    bool passed = false;
    keel::detail::forEachAlternative<T>([&]<class Held>(std::size_t each, const Held& /*held*/) {
      if constexpr (!OneOf<Held, std::monostate>) {
        if (each != *index) return;
        Tagged<Held> tagged;
        passed = this->read(value, tagged);
        if (passed) out = std::move(tagged.content);
      }
    });
    return passed;
  }

  template <Keyed Struct>
  bool read(const JsonValue& object, Struct& out) {
    if (object.kind != Kind::Object) return mustBe(object, "an object");
    if constexpr (keel::detail::Tabled<Struct>)
      keel::detail::applyOlderDefaults(out, static_cast<std::uint32_t>(version_));
    for (const JsonValue* key = object.first(); key != object.next(); key = key->next()->next()) {
      if (!readMember(object, *key, out)) return false;
    }

    bool complete = true;
    auto require = [&](const RowInfo& row, auto& /*field*/) {
      if (!complete || !row.required || document_.find(object, row.key) != nullptr) return;
      complete = fail(object, pathTo(object, row.key), "is missing");
    };
    forEachKey(out, require);
    return complete;
  }

  // Every earlier key was known and unique, so the search for a repeat is short.
  template <class Struct>
  bool readMember(const JsonValue& object, const JsonValue& key, Struct& out) {
    const std::string_view name = document_.stringOf(key);
    if (document_.find(object, name) != key.next()) {
      return fail(key, pathTo(object, name), "is given twice; a key must appear once");
    }

    std::optional<bool> passed;
    auto match = [&](const RowInfo& row, auto& field) {
      if (name == row.key) passed = readField(*key.next(), field, row);
    };
    forEachKey(out, match);
    if (passed) return *passed;

    std::vector<std::string_view> names;
    auto list = [&names](const RowInfo& row, auto& /*field*/) { names.emplace_back(row.key); };
    forEachKey(out, list);
    return refuseKey(key, names);
  }

  bool refuseKey(const JsonValue& key, std::span<const std::string_view> known) {
    const std::string_view name = document_.stringOf(key);
    return fail(key, document_.pathTo(*key.next()),
                "is an unknown key; the nearest valid one is " + quote(nearest(name, known)));
  }

  bool mustBe(const JsonValue& value, std::string_view expected) {
    return fail(value, document_.pathTo(value),
                fmt::format("is {}; it must be {}", document_.describe(value), expected));
  }

  // The path to a member, which the object need not have.
  std::string pathTo(const JsonValue& object, std::string_view key) const {
    const std::string path = document_.pathTo(object);
    return fmt::format("{}{}{}", path, path.empty() ? "" : ".", key);
  }

  bool fail(const JsonValue& value, std::string_view path, std::string_view text,
            ErrorCode code = ErrorCode::InvalidArgument) {
    error_ = {code,
              fmt::format("line {}: {} {}", document_.lineAt(value.offset),
                          path.empty() ? std::string("the ") + what_ : std::string(path), text)};
    return false;
  }

  const JsonDocument& document_;
  const char* what_;
  std::uint64_t version_{1};
  std::optional<Dimension> dimension_;
  Error error_;
};

}  // namespace keel::io::detail
