// Typed reading of a glTF file's JSON.
//
// The first error is kept and every later read gives a harmless value, so a reader needs no check
// after each call. An index that is returned is always in range.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "modules/io/json.hpp"

namespace keel::io::detail::gltf {

class Source {
 public:
  Source(const JsonDocument& json, std::size_t maxElements) : json_(json), limit_(maxElements) {}

  const JsonDocument& json() const { return json_; }
  bool failed() const { return fault_.has_value(); }
  const Error& fault() const { return *fault_; }
  void fail(Error error);

  /// Counts work against `GltfOptions::maxElements`. Returns false if the import has failed.
  bool spend(std::size_t elements);

 private:
  const JsonDocument& json_;
  std::size_t limit_, spent_{};
  std::optional<Error> fault_;
};

/// A value of the file, or the absence of one.
class Value {
 public:
  Value() = default;
  explicit Value(Source& source) : Value(&source, &source.json().root()) {}

  explicit operator bool() const { return value_ != nullptr; }
  const JsonValue& json() const { return *value_; }

  /// Returns an object's member, which is absent if the object is.
  Value operator[](std::string_view key) const;
  Value required(std::string_view key) const;

  /// Returns an array's elements, or none if the array is absent.
  std::vector<Value> elements() const;

  /// An object's keys and values.
  std::vector<std::pair<std::string_view, Value>> members() const;

  std::optional<float> number() const;
  std::optional<float> nonNegative() const;
  std::optional<bool> flag() const;
  std::string_view text() const;
  std::optional<std::size_t> whole() const;  ///< A whole number that fits an `int`.

  /// Reads an index into the top-level array `list`, which has `count` elements.
  std::optional<std::size_t> index(std::size_t count, std::string_view list) const;

  /// Returns the position in `words` of this string.
  std::optional<std::size_t> choice(std::initializer_list<std::string_view> words) const;

  /// Reads an array into `out`, which is left alone unless the array has exactly that many numbers.
  bool numbers(std::span<float> out) const;
  std::optional<Vec3> vector() const;
  std::optional<Quat> rotation() const;

  /// Fails the import with "line 3: nodes[1].mesh <text>".
  void refuse(std::string_view text, ErrorCode code = ErrorCode::InvalidArgument) const;
  void mustBe(std::string_view expected) const;

 private:
  Value(Source* source, const JsonValue* value) : source_(source), value_(value) {}

  // Whether the value is present and of that kind. Any other kind fails the import.
  bool is(JsonValue::Kind kind, std::string_view expected) const;

  Source* source_{};
  const JsonValue* value_{};
};

}  // namespace keel::io::detail::gltf
