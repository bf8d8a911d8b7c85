#include "modules/io/json_editor.hpp"

#include <algorithm>
#include <utility>

namespace keel::io::detail {
namespace {

constexpr std::string_view kJsonSpace = " \t\r\n";

// Returns the end of the token or comment that starts at `at`, in a text that has been parsed.
std::size_t endOfToken(std::string_view text, std::size_t at) {
  if (text[at] == '"') {
    for (++at; text[at] != '"'; ++at) at += text[at] == '\\' ? 1U : 0U;
    return at + 1;
  }
  if (text.substr(at).starts_with("/*")) return text.find("*/", at + 2) + 2;
  const char* enders = text[at] == '/' ? "\r\n" : " \t\r\n,:[]{}/";
  return std::max(at + 1, std::min(text.find_first_of(enders, at), text.size()));
}

}  // namespace

// The document's values are in the order of their first tokens.
JsonEditor::JsonEditor(const JsonDocument& document) : document_(document) {
  const std::string_view text = document.text;
  std::vector<std::size_t> open;
  std::size_t lastEnded = 0;
  std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  while ((at = text.find_first_not_of(kJsonSpace, at)) != std::string_view::npos) {
    const Span token{at, endOfToken(text, at)};
    const char first = text[std::exchange(at, token.end)];
    if (first == '/') {
      comments_.push_back(token);
    } else if (first == ',') {
      spans_[lastEnded].comma = token.start;
    } else if (first == '}' || first == ']') {
      lastEnded = open.back();
      open.pop_back();
      spans_[lastEnded].end = token.end;
    } else if (first != ':') {
      lastEnded = spans_.size();
      spans_.push_back(token);
      if (first == '{' || first == '[') open.push_back(lastEnded);
    }
  }
}

const JsonEditor::Span& JsonEditor::spanOf(const JsonValue& value) const {
  return spans_[static_cast<std::size_t>(&value - &document_.root())];
}

// The space after a comment may be what ends it, so that is left out.
std::size_t JsonEditor::startOfSpaceBefore(std::size_t offset) const {
  const std::size_t start = document_.text.find_last_not_of(kJsonSpace, offset - 1) + 1;
  const auto comment = std::ranges::lower_bound(comments_, start, {}, &Span::end);
  return comment != comments_.end() && comment->start < start ? offset : start;
}

void JsonEditor::replace(const JsonValue& value, std::string text) {
  splices_.push_back({spanOf(value).start, spanOf(value).end, std::move(text)});
}

void JsonEditor::editMembers(const JsonValue& object,
                             const std::vector<std::string_view>& removedKeys,
                             const std::vector<std::string>& added) {
  if (removedKeys.empty() && added.empty()) return;
  const auto dropComma = [this](const JsonValue& value) {
    if (const std::size_t comma = spanOf(value).comma; comma != 0)
      splices_.push_back({comma, comma + 1});
  };
  const JsonValue* lastKept = nullptr;
  for (const JsonValue* key = object.first(); key != object.next(); key = key->next()->next()) {
    if (std::ranges::count(removedKeys, document_.stringOf(*key)) == 0) {
      lastKept = key->next();
      continue;
    }
    splices_.push_back({startOfSpaceBefore(spanOf(*key).start), spanOf(*key->next()).end});
    dropComma(*key->next());
  }

  // A new member is set off as the first one is, so in a file with a line for each it gets one.
  const std::size_t inside = spanOf(object).start + 1;
  std::string_view space =
      document_.text.substr(inside, document_.text.find_first_not_of(kJsonSpace, inside) - inside);
  if (space.empty()) space = " ";
  std::string text;
  for (const std::string& member : added)
    text.append(lastKept != nullptr || !text.empty() ? "," : "").append(space).append(member);
  const std::size_t place = lastKept != nullptr ? spanOf(*lastKept).end : inside;
  splices_.push_back({place, place, std::move(text)});
  if (lastKept != nullptr) dropComma(*lastKept);
}

bool JsonEditor::dropsComments() const {
  return std::ranges::any_of(splices_, [this](const Splice& splice) {
    const auto comment = std::ranges::lower_bound(comments_, splice.start, {}, &Span::start);
    return comment != comments_.end() && comment->start < splice.end;
  });
}

std::string JsonEditor::result() {
  std::ranges::sort(splices_, {},
                    [](const Splice& each) { return std::pair(each.start, each.end); });
  std::string text;
  std::size_t copied = 0;
  for (const Splice& splice : splices_) {
    text.append(document_.text.substr(copied, splice.start - copied)).append(splice.text);
    copied = splice.end;
  }
  return text.append(document_.text.substr(copied));
}

}  // namespace keel::io::detail
