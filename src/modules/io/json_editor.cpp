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

// Returns the end of a comment that follows `offset` on its line, or else `offset`.
std::size_t JsonEditor::endOfCommentAfter(std::size_t offset) const {
  const std::size_t next = document_.text.find_first_not_of(" \t", offset);
  const auto comment = std::ranges::lower_bound(comments_, next, {}, &Span::start);
  return comment != comments_.end() && comment->start == next ? comment->end : offset;
}

// Returns the line break and indent before a value that begins a line, and otherwise nothing.
std::string_view JsonEditor::spaceBefore(const JsonValue& value) const {
  const std::string_view text = document_.text.substr(0, spanOf(value).start);
  const std::size_t last = text.find_last_not_of(" \t");
  if (text[last] != '\n') return {};
  return text.substr(text[last - 1] == '\r' ? last - 1 : last);
}

void JsonEditor::dropComma(const JsonValue& value) {
  if (const std::size_t comma = spanOf(value).comma; comma != 0)
    splices_.push_back({comma, comma + 1});
}

void JsonEditor::replace(const JsonValue& value, std::string text) {
  splices_.push_back({spanOf(value).start, spanOf(value).end, std::move(text)});
}

void JsonEditor::editMembers(const JsonValue& object,
                             const std::vector<std::string_view>& removedKeys,
                             const std::vector<std::string>& added) {
  if (removedKeys.empty() && added.empty()) return;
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

void JsonEditor::editElements(const JsonValue& array, const std::vector<std::string>& leaders,
                              const std::vector<Element>& elements) {
  const auto isKept = [](const Element& element) { return !element.isRemoved; };
  const auto keptEnd = std::find_if(elements.rbegin(), elements.rend(), isKept).base();
  const auto joined = [](const std::vector<std::string>& texts, std::string_view space) {
    std::string text;
    for (const std::string& each : texts)
      text.append(text.empty() ? "" : space.empty() ? ", " : ",").append(space).append(each);
    return text;
  };
  const JsonValue* value = array.first();
  if (!leaders.empty()) {
    const std::string_view space = elements.empty() ? "" : spaceBefore(*value);
    const char* end = keptEnd == elements.begin() ? "" : space.empty() ? ", " : ",";
    const std::size_t inside = spanOf(array).start + 1;
    splices_.push_back({inside, inside, joined(leaders, space) + end});
  }
  for (auto element = elements.begin(); element != elements.end();
       ++element, value = value->next()) {
    const Span& span = spanOf(*value);
    const bool isLast = element + 1 == keptEnd;
    if (element->isRemoved) {
      // A line that holds nothing else goes with it.
      const std::string_view text = document_.text;
      const char next = text[text.find_first_not_of(" \t,", span.end)];
      const std::size_t line = next == '\r' || next == '\n' ? spaceBefore(*value).size() : 0;
      const std::size_t start = text.find_last_not_of(" \t", span.start - 1) + 1;
      splices_.push_back({std::min(start, span.start - line), span.end});
      dropComma(*value);
    } else if (element->followers.empty()) {
      if (isLast && keptEnd != elements.end()) dropComma(*value);
    } else {
      // In a list with a line for each, a comment at the end of a line stays with its element.
      const std::string_view space = spaceBefore(*value);
      const std::size_t end = span.comma != 0 ? span.comma + 1 : span.end;
      const std::size_t place = space.empty() ? end : endOfCommentAfter(end);
      if (span.comma == 0) splices_.push_back({end, end, ","});
      splices_.push_back(
          {place, place,
           (space.empty() ? " " : "") + joined(element->followers, space) + (isLast ? "" : ",")});
    }
  }
}

bool JsonEditor::dropsComments() const {
  return std::ranges::any_of(splices_, [this](const Splice& splice) {
    const auto comment = std::ranges::lower_bound(comments_, splice.start, {}, &Span::start);
    return comment != comments_.end() && comment->start < splice.end;
  });
}

std::string JsonEditor::result() {
  std::ranges::stable_sort(splices_, {},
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
