#include "modules/io/gltf/value.hpp"

#include <fmt/format.h>

#include <climits>
#include <utility>

#include "modules/io/wording.hpp"

namespace keel::io::detail::gltf {

using Kind = JsonValue::Kind;

void Source::fail(Error error) {
  if (!fault_) fault_ = std::move(error);
}

bool Source::spend(std::size_t elements) {
  if (elements > limit_ - spent_) {
    fail({ErrorCode::LimitExceeded,
          fmt::format("the colliders pass the limit of {} vertices, indices and nodes", limit_)});
  } else {
    spent_ += elements;
  }
  return !failed();
}

bool Value::is(Kind kind, std::string_view expected) const {
  if (value_ == nullptr) return false;
  if (value_->kind != kind) mustBe(expected);
  return value_->kind == kind;
}

Value Value::operator[](std::string_view key) const {
  if (!is(Kind::Object, "an object") || source_->failed()) return {};
  Value found;
  for (const JsonValue* at = value_->first(); at != value_->next(); at = at->next()->next()) {
    if (source_->json().stringOf(*at) != key) continue;
    const Value member(source_, at->next());
    if (found) member.refuse("is given twice; a key must appear once");
    found = member;
  }
  return found;
}

Value Value::required(std::string_view key) const {
  const Value member = (*this)[key];
  if (*this && !member) refuse(fmt::format("has no {}; it must have one", quote(key)));
  return member;
}

std::vector<Value> Value::elements() const {
  std::vector<Value> all;
  if (!is(Kind::Array, "an array") || source_->failed()) return all;
  all.reserve(value_->contents.count);
  for (const JsonValue* at = value_->first(); at != value_->next(); at = at->next())
    all.push_back({source_, at});
  return all;
}

std::vector<std::pair<std::string_view, Value>> Value::members() const {
  std::vector<std::pair<std::string_view, Value>> all;
  if (!is(Kind::Object, "an object") || source_->failed()) return all;
  for (const JsonValue* at = value_->first(); at != value_->next(); at = at->next()->next())
    all.emplace_back(source_->json().stringOf(*at), Value(source_, at->next()));
  return all;
}

std::optional<float> Value::number() const {
  if (value_ == nullptr) return std::nullopt;
  if (value_->isNumber()) return value_->number();
  mustBe("a number");
  return std::nullopt;
}

std::optional<float> Value::nonNegative() const {
  const std::optional<float> read = number();
  if (read.value_or(0) >= 0) return read;
  mustBe("0 or more");
  return std::nullopt;
}

std::optional<bool> Value::flag() const {
  return is(Kind::Boolean, "true or false") ? std::optional(value_->boolean) : std::nullopt;
}

std::string_view Value::text() const {
  return is(Kind::String, "a string") ? source_->json().stringOf(*value_) : "";
}

std::optional<std::size_t> Value::whole() const {
  if (value_ == nullptr) return std::nullopt;
  const std::optional<std::uint64_t> read = value_->asWhole();
  if (read && *read <= INT_MAX) return static_cast<std::size_t>(*read);
  mustBe(fmt::format("a whole number from 0 to {}", INT_MAX));
  return std::nullopt;
}

std::optional<std::size_t> Value::index(std::size_t count, std::string_view list) const {
  const std::optional<std::size_t> read = whole();
  if (!read || *read < count) return read;
  mustBe(fmt::format("below {}, the number of {}", count, list));
  return std::nullopt;
}

std::optional<std::size_t> Value::choice(std::initializer_list<std::string_view> words) const {
  if (value_ == nullptr) return std::nullopt;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (sameWord(text(), words.begin()[at])) return at;
  }
  mustBe(listOf({words.begin(), words.size()}));
  return std::nullopt;
}

bool Value::numbers(std::span<float> out) const {
  if (value_ == nullptr) return false;
  if (value_->kind != Kind::Array || value_->contents.count != out.size()) {
    mustBe(fmt::format("an array of {} numbers", out.size()));
    return false;
  }
  const JsonValue* at = value_->first();
  for (float& element : out) {
    element = Value(source_, at).number().value_or(element);
    at = at->next();
  }
  return true;
}

std::optional<Vec3> Value::vector() const {
  float v[3]{};
  return numbers(v) ? std::optional(Vec3{v[0], v[1], v[2]}) : std::nullopt;
}

std::optional<Quat> Value::rotation() const {
  float q[4]{};
  if (!numbers(q)) return std::nullopt;
  if (Quat{q[0], q[1], q[2], q[3]} != Quat{0, 0, 0, 0})
    return normalized(Quat{q[0], q[1], q[2], q[3]});
  refuse("is all zeros; it must be a unit quaternion");
  return std::nullopt;
}

void Value::refuse(std::string_view text, ErrorCode code) const {
  if (value_ == nullptr || source_->failed()) return;
  const JsonDocument& json = source_->json();
  const std::string path = json.pathTo(*value_);
  source_->fail({code, fmt::format("line {}: {} {}", json.lineAt(value_->offset),
                                   path.empty() ? "the file" : path, text)});
}

void Value::mustBe(std::string_view expected) const {
  if (value_ == nullptr || source_->failed()) return;
  refuse(fmt::format("is {}; it must be {}", source_->json().describe(*value_), expected));
}

}  // namespace keel::io::detail::gltf
