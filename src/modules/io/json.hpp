// A parsed JSON text, as one flat array of values in the order that they were written.
//
// Unlike a tree of maps, the array keeps repeated keys and the position of every value, which
// errors need. It costs 16 bytes a value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "keel/io/scene_file.hpp"
#include "keel/result.hpp"

namespace keel::io::detail {

struct JsonValue {
  enum class Kind : std::uint8_t { Null, Boolean, Unsigned, Negative, Real, String, Array, Object };

  struct Range {
    std::uint32_t start, size;
  };

  struct Contents {
    std::uint32_t count;  ///< The number of elements or members.
    std::uint32_t span;   ///< How many of the values that follow are inside, keys included.
  };

  Kind kind{};
  std::uint32_t offset{};  ///< The offset in the text of the end of the value's first token.
  union {
    bool boolean;
    std::uint64_t whole{};
    std::int64_t negative;
    float real;
    Range string;
    Contents contents;
  };

  bool isNumber() const {
    return kind == Kind::Unsigned || kind == Kind::Negative || kind == Kind::Real;
  }

  float number() const {
    if (kind == Kind::Real) return real;
    return kind == Kind::Unsigned ? static_cast<float>(whole) : static_cast<float>(negative);
  }

  /// Returns the value if it is a whole number, 0 or more.
  std::optional<std::uint64_t> asWhole() const;

  /// The first thing inside an array or object. A member is a key, and then its value.
  const JsonValue* first() const { return this + 1; }

  /// What follows this value and everything inside it.
  const JsonValue* next() const {
    return first() + (kind == Kind::Array || kind == Kind::Object ? contents.span : 0);
  }
};

struct JsonDocument {
  std::string_view text;
  std::vector<JsonValue> values;
  std::string strings;

  const JsonValue& root() const { return values.front(); }

  std::string_view stringOf(const JsonValue& value) const {
    return std::string_view{strings}.substr(value.string.start, value.string.size);
  }

  /// Returns the line number, counted from 1. This scans the text from its start, so use it for
  /// errors only.
  std::size_t lineAt(std::size_t offset) const { return 1 + linesBetween(0, offset); }
  std::size_t linesBetween(std::size_t from, std::size_t to) const;

  /// Returns a path such as "nodes[1].mesh", or an empty one for the root. This searches, so use it
  /// for errors only.
  std::string pathTo(const JsonValue& value) const;

  /// Describes a value for a message: a number or a string as it is, and anything else by its kind.
  std::string describe(const JsonValue& value) const;

  /// The value of the object's first member with that key, or null.
  const JsonValue* find(const JsonValue& object, std::string_view key) const;
};

/// Parses JSON, and accepts comments and a byte-order mark. The document refers to `text`. The
/// options must have a number for every limit. `what` is the kind of file, for messages.
Result<JsonDocument> parseJson(std::string_view text, const ReadOptions& options, const char* what);

/// Returns the error with the line of the value that it names by its path, if the document has
/// that.
Error withLine(const JsonDocument& document, const Error& error);

/// Encodes text as a JSON string, in which no control character or broken UTF-8 survives.
std::string jsonString(std::string_view text);

}  // namespace keel::io::detail
