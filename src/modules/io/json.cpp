// Builds a JsonDocument from nlohmann/json's events. Nothing here recurses.
#include "modules/io/json.hpp"
#include "modules/io/files.hpp"
#include "modules/io/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

namespace keel::io::detail {
namespace {

// With float as its number type, a decimal is rounded once and a float is read back exactly.
using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                  std::uint64_t, float>;
using Kind = JsonValue::Kind;

// An input iterator that records how far the parser has read, which the parser's events do not say.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  const char** lastRead;

  reference operator*() const { return *at; }
  Cursor& operator++() {
    *lastRead = at++;
    return *this;
  }
  bool operator==(const Cursor& other) const { return at == other.at; }
};

// Returns the parser's message, without its prefix and its echo of the input, which may be any
// bytes.
std::string reasonOf(const Json::exception& error, const std::string& token) {
  constexpr int kNumberOverflow = 406;
  if (error.id == kNumberOverflow) return "a number is too large for a float";

  std::string reason = error.what();
  const std::string echo = "; last read: '" + token + "'";
  if (const auto at = reason.find(echo); at != std::string::npos) reason.erase(at, echo.size());
  if (const auto at = reason.find(" - "); at != std::string::npos) reason.erase(0, at + 3);
  return "syntax error: " + reason;
}

// Returns a hint to add to the parser's message, given that it stopped on the byte at `offset`.
std::string hintFor(std::string_view reason, std::string_view text, std::size_t offset) {
  constexpr std::string_view kSpace = " \t\r\n";
  constexpr std::string_view kBreaks = " \t\r\n,:[]{}";
  constexpr std::size_t kLongest = 32;
  if (offset >= text.size()) return "";
  const std::string_view before = text.substr(0, offset);

  if (reason.find("invalid literal") != std::string_view::npos ||
      reason.find("invalid number") != std::string_view::npos) {
    const std::string_view word = text.substr(before.find_last_of(kBreaks) + 1, kLongest);
    return fmt::format("; {} is not a JSON value",
                       jsonString(word.substr(0, word.find_first_of(kBreaks))));
  }
  const bool closes = text[offset] == '}' || text[offset] == ']';
  return closes && before.substr(0, before.find_last_not_of(kSpace) + 1).ends_with(',')
             ? "; remove the comma after the last item"
             : "";
}

class Builder final : public nlohmann::json_sax<Json> {
 public:
  Builder(std::string_view text, const ReadOptions& options, const char* what)
      : options_(options), what_(what), lastRead_(text.data()) {
    document_.text = text;
  }

  Result<JsonDocument> build() {
    const char* start = document_.text.data();
    const Cursor end{start + document_.text.size(), &lastRead_};
    if (Json::sax_parse(Cursor{start, &lastRead_}, end, this, Json::input_format_t::json,
                        /*strict=*/true, /*ignore_comments=*/true)) {
      return std::move(document_);
    }
    return error_;
  }

  bool null() override {
    append(Kind::Null);
    return count();
  }

  bool binary(binary_t& /*bytes*/) override { return null(); }

  bool boolean(bool value) override {
    append(Kind::Boolean).boolean = value;
    return count();
  }

  bool number_unsigned(std::uint64_t value) override {
    append(Kind::Unsigned).whole = value;
    return count();
  }

  // Only numbers with a minus sign come here, so a zero is the float -0.
  bool number_integer(std::int64_t value) override {
    if (value == 0) return number_float(-0.0F, {});
    append(Kind::Negative).negative = value;
    return count();
  }

  bool number_float(float value, const std::string& /*token*/) override {
    append(Kind::Real).real = value;
    return count();
  }

  bool string(std::string& text) override { return key(text) && count(); }

  bool key(std::string& text) override {
    append(Kind::String).string = {narrow(document_.strings.size()), narrow(text.size())};
    document_.strings += text;
    return true;
  }

  bool start_array(std::size_t /*size*/) override { return open(Kind::Array); }
  bool end_array() override { return close(); }
  bool end_object() override { return close(); }

  bool start_object(std::size_t /*size*/) override {
    return within(++objects_, options_.maxObjects, "objects") && open(Kind::Object);
  }

  bool parse_error(std::size_t /*position*/, const std::string& token,
                   const Json::exception& error) override {
    const std::string reason = reasonOf(error, token);
    return fail(ErrorCode::InvalidArgument, reason + hintFor(reason, document_.text, offset()));
  }

 private:
  // The text is under 4 GiB, and so is everything that is counted in it.
  static std::uint32_t narrow(std::size_t size) { return static_cast<std::uint32_t>(size); }

  std::size_t offset() const { return static_cast<std::size_t>(lastRead_ - document_.text.data()); }

  JsonValue& append(Kind kind) {
    JsonValue& value = document_.values.emplace_back();
    value.kind = kind;
    value.offset = narrow(offset());
    return value;
  }

  bool count() {
    if (!open_.empty()) ++document_.values[open_.back()].contents.count;
    return within(++values_, options_.maxValues, "values");
  }

  bool open(Kind kind) {
    append(kind).contents = {};
    if (!count()) return false;
    open_.push_back(document_.values.size() - 1);
    return within(open_.size(), options_.maxDepth, "levels of nesting");
  }

  bool close() {
    document_.values[open_.back()].contents.span =
        narrow(document_.values.size() - open_.back() - 1);
    open_.pop_back();
    return true;
  }

  bool within(std::size_t number, std::size_t limit, std::string_view things) {
    return number <= limit ||
           fail(ErrorCode::LimitExceeded,
                fmt::format("the {} passes the limit of {} {}", what_, limit, things));
  }

  bool fail(ErrorCode code, std::string_view reason) {
    error_ = {code, fmt::format("line {}: {}", document_.lineAt(offset()), reason)};
    return false;
  }

  ReadOptions options_;
  const char* what_;
  const char* lastRead_;
  JsonDocument document_;
  std::vector<std::size_t> open_;
  std::size_t values_{}, objects_{};
  Error error_;
};

}  // namespace

// Some tools write 4 as 4.0. From 2^24 on, a float may not be the number that was written.
std::optional<std::uint64_t> JsonValue::asWhole() const {
  if (kind == Kind::Unsigned) return whole;
  if (kind != Kind::Real || real < 0 || real >= 0x1p24F || real != std::floor(real))
    return std::nullopt;
  return static_cast<std::uint64_t>(real);
}

std::string JsonDocument::pathTo(const JsonValue& value) const {
  std::string path;
  for (const JsonValue* at = &root(); at != &value;) {
    const bool keyed = at->kind == Kind::Object;
    const auto contentOf = [keyed](const JsonValue* item) { return keyed ? item->next() : item; };
    std::size_t index = 0;
    for (at = at->first(); contentOf(at)->next() <= &value; ++index) at = contentOf(at)->next();
    if (keyed) {
      path += fmt::format("{}{}", path.empty() ? "" : ".", keyInPath(stringOf(*at)));
    } else {
      path += fmt::format("[{}]", index);
    }
    at = contentOf(at);
  }
  return path;
}

std::string JsonDocument::describe(const JsonValue& value) const {
  switch (value.kind) {
    case Kind::Null: break;
    case Kind::Boolean: return value.boolean ? "true" : "false";
    case Kind::Unsigned: return std::to_string(value.whole);
    case Kind::Negative: return std::to_string(value.negative);
    case Kind::Real: return fmt::format("{}", value.real);
    case Kind::String: return quote(stringOf(value));
    case Kind::Array: return fmt::format("an array of {}", value.contents.count);
    case Kind::Object: return "an object";
  }
  return "null";
}

std::size_t JsonDocument::linesBetween(std::size_t from, std::size_t to) const {
  std::size_t lines = 0;
  for (std::size_t at = from; at < to; ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n')) ++lines;
  }
  return lines;
}

const JsonValue* JsonDocument::find(const JsonValue& object, std::string_view key) const {
  for (const JsonValue* at = object.first(); at != object.next(); at = at->next()->next()) {
    if (stringOf(*at) == key) return at->next();
  }
  return nullptr;
}

Result<JsonDocument> parseJson(std::string_view text, const ReadOptions& options,
                               const char* what) {
  if (text.size() > options.maxBytes) return tooLarge(what, options.maxBytes);

  // The parser would take a zero byte for the end, and drop what follows it.
  if (text.find('\0') != std::string_view::npos) {
    return Error{
        ErrorCode::InvalidArgument,
        fmt::format("the {} holds a zero byte; it must be JSON text, saved as UTF-8", what)};
  }
  return Builder(text, options, what).build();
}

std::string jsonString(std::string_view text) {
  return Json(std::string(text)).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace keel::io::detail
