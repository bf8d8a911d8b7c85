// schema/scene.schema.json is what the reader's own lists of keys and words say. This makes it from
// them; check_schema.py checks it against the reader from outside.
#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>

#include "../../src/modules/io/scene_format.hpp"

namespace keel::io::detail {
namespace {

using Json = nlohmann::ordered_json;

Json reference(const char* name) { return {{"$ref", std::string("#/$defs/") + name}}; }
Json anyOf(std::initializer_list<Json> choices) { return {{"anyOf", std::vector<Json>(choices)}}; }
Json ofType(const char* type) { return {{"type", type}}; }

Json arrayOf(const Json& item, int least, int most) {
  return {{"type", "array"}, {"items", item}, {"minItems", least}, {"maxItems", most}};
}

// Any letter case, with any hyphens and underscores.
std::string patternOf(std::string_view word) {
  std::string pattern = "[-_]*";
  for (const char letter : word) {
    if (letter != '-') pattern += {'[', letter, static_cast<char>(letter - 'a' + 'A'), ']'};
    if (letter != '-') pattern += "[-_]*";
  }
  return pattern;
}

// The `enum` is for an editor to offer.
template <class Words>
Json oneOfWords(const Words& words) {
  std::string pattern;
  for (const std::string_view word : words)
    pattern += (pattern.empty() ? "" : "|") + patternOf(word);
  return anyOf({{{"enum", words}}, {{"type", "string"}, {"pattern", "^(" + pattern + ")$"}}});
}

Json wholeUpTo(std::uint64_t most) {
  return {{"type", "integer"}, {"minimum", 0}, {"maximum", most}};
}

template <class T>
Json schemaOf(const T& value, Rule rule = {});

template <class Struct>
Json objectOf(const Struct& value) {
  Json object{{"type", "object"}, {"additionalProperties", false}, {"properties", Json::object()}};
  auto add = [&object](const char* name, const auto& field, Rule rule = {}) {
    object["properties"][name] = schemaOf(field, rule);
    if (rule.required) object["required"].push_back(name);
  };
  forEachKey(value, add);
  return object;
}

template <class Holder>
Json alternativesOf() {
  Json all = Json::array();
  const auto add = [&all]<class Struct>(const Struct& /*content*/) {
    Json object = objectOf(Tagged<Struct>{});
    object["properties"]["type"] = oneOfWords(std::array{Alternatives<Holder>::kWords[all.size()]});
    all.push_back(object);
  };
  std::apply([&add](const auto&... each) { (add(each), ...); },
             typename Alternatives<Holder>::Structs{});
  return {{"anyOf", all}};
}

Json leafOf(bool /*flag*/, Rule /*rule*/) { return ofType("boolean"); }
Json leafOf(const std::string& /*text*/, Rule /*rule*/) { return ofType("string"); }
Json leafOf(int /*whole*/, Rule /*rule*/) { return wholeUpTo(INT32_MAX); }
Json leafOf(std::uint32_t /*whole*/, Rule /*rule*/) { return wholeUpTo(UINT32_MAX); }
Json leafOf(std::uint64_t /*bits*/, Rule /*rule*/) { return reference("bits"); }
Json leafOf(Dimension /*dimension*/, Rule /*rule*/) { return {{"enum", {2, 3}}}; }
Json leafOf(Quat /*rotation*/, Rule /*rule*/) { return reference("rotation"); }
Json leafOf(const Shape& /*shape*/, Rule /*rule*/) { return reference("shape"); }
Json leafOf(const JointKind& /*kind*/, Rule /*rule*/) { return alternativesOf<JointKind>(); }
Json leafOf(const FieldLaw& /*law*/, Rule /*rule*/) { return alternativesOf<FieldLaw>(); }
Json leafOf(const JointAxis& /*axis*/, Rule /*rule*/) { return reference("jointAxis"); }

Json leafOf(float /*number*/, Rule rule) {
  if (rule.holes) return {{"type", {"number", "null"}}};
  return rule.unbounded ? reference("unbounded") : ofType("number");
}

Json leafOf(Vec3 /*vector*/, Rule rule) {
  if (rule.angular) return anyOf({ofType("number"), arrayOf(ofType("number"), 3, 3)});
  return rule.inHost ? arrayOf(ofType("number"), 3, 3) : reference("vector");
}

Json leafOf(const Mat3& /*matrix*/, Rule /*rule*/) {
  return anyOf({ofType("number"), arrayOf(arrayOf(ofType("number"), 3, 3), 3, 3)});
}

template <class T>
Json schemaOf(const T& value, Rule rule) {
  if constexpr (requires { value.has_value(); }) {
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): only its type is read
    const Json inner = schemaOf(typename T::value_type{}, rule);
    return rule.required ? inner : anyOf({inner, ofType("null")});
  } else if constexpr (requires { value.get_allocator(); } && !std::is_same_v<T, std::string>) {
    return {{"type", "array"}, {"items", schemaOf(typename T::value_type{}, rule)}};
  } else if constexpr (Worded<T>) {
    return oneOfWords(wordsOf(value));
  } else if constexpr (Keyed<const T> && !std::is_same_v<T, JointAxis>) {
    return objectOf(value);
  } else {
    return leafOf(value, rule);
  }
}

Json wholeSchema() {
  Json schema{{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", "Keel scene"}};
  schema.update(objectOf(SceneFile{}));
  schema["properties"]["version"] = {{"const", kFormatVersion}};
  schema["$defs"] = {
      {"vector", arrayOf(ofType("number"), 2, 3)},
      {"rotation", anyOf({ofType("number"), arrayOf(ofType("number"), 4, 4)})},
      {"bits", anyOf({wholeUpTo(UINT64_MAX),
                      {{"type", "string"}, {"pattern", "^([0-9]+|0[xX][0-9a-fA-F]+)$"}}})},
      {"unbounded", anyOf({ofType("number"), oneOfWords(std::array{"infinity", "-infinity"})})},
      {"jointAxis", objectOf(JointAxis{})},
      {"shape", alternativesOf<Shape>()}};
  return schema;
}

// One line for whatever is short, so that the file stays readable.
std::string laidOut(const Json& value, const std::string& indent = "") {
  constexpr std::size_t kLongest = 100;
  std::string flat = value.dump();
  if (!value.is_structured() || flat.size() + indent.size() <= kLongest) return flat;
  const std::string inner = indent + "  ";
  std::string text;
  for (const auto& item : value.items()) {
    text += (text.empty() ? "\n" : ",\n") + inner;
    if (value.is_object()) text += Json(item.key()).dump() + ": ";
    text += laidOut(item.value(), inner);
  }
  return flat.front() + text + "\n" + indent + flat.back();
}

TEST(SceneSchema, IsWhatTheReaderReads) {
  const std::string expected = laidOut(wholeSchema()) + "\n";
  std::ifstream shipped(KEEL_SCHEMA);
  if (std::string(std::istreambuf_iterator<char>(shipped), {}) == expected) return;
  std::ofstream(KEEL_SCHEMA ".new") << expected;
  FAIL() << "the format has changed; move " KEEL_SCHEMA ".new over the schema";
}

}  // namespace
}  // namespace keel::io::detail
