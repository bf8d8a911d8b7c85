// The JSON Schemas are what the field tables say. This makes them from those; check_schema.py
// checks them against the readers from outside.
#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>

#include "modules/io/scene_format.hpp"
#include "modules/io/script/format.hpp"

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
Json schemaOf(const T& value, const RowInfo& row = {});

template <class Struct>
Json objectOf(const Struct& value) {
  Json object{{"type", "object"}, {"additionalProperties", false}, {"properties", Json::object()}};
  auto add = [&object](const RowInfo& row, const auto& field) {
    object["properties"][row.key] = schemaOf(field, row);
    if (row.required) object["required"].push_back(row.key);
  };
  forEachKey(value, add);
  return object;
}

template <class Holder>
Json alternativesOf() {
  Json all = Json::array();
  keel::detail::forEachAlternative<Holder>([&all]<class Held>(std::size_t index, const Held&) {
    if constexpr (!OneOf<Held, std::monostate>) {
      Json object = objectOf(Tagged<Held>{});
      object["properties"]["type"] = oneOfWords(std::array{wordsOf<Holder>()[index]});
      all.push_back(object);
    }
  });
  return {{"anyOf", all}};
}

Json leafOf(bool /*flag*/, const RowInfo& /*row*/) { return ofType("boolean"); }
Json leafOf(const std::string& /*text*/, const RowInfo& /*row*/) { return ofType("string"); }
Json leafOf(int /*whole*/, const RowInfo& row) {
  Json whole = wholeUpTo(INT32_MAX);
  if (row.range && row.range->low < 0) whole["minimum"] = static_cast<int>(row.range->low);
  return whole;
}
Json leafOf(std::uint8_t /*whole*/, const RowInfo& /*row*/) { return wholeUpTo(UINT8_MAX); }
Json leafOf(const TileArray& /*tiles*/, const RowInfo& /*row*/) {
  return {{"type", "array"}, {"items", wholeUpTo(UINT8_MAX)}};
}
Json leafOf(std::uint32_t /*whole*/, const RowInfo& /*row*/) { return wholeUpTo(UINT32_MAX); }
Json leafOf(std::uint64_t /*bits*/, const RowInfo& /*row*/) { return reference("bits"); }
Json leafOf(Dimension /*dimension*/, const RowInfo& /*row*/) { return {{"enum", {2, 3}}}; }
Json leafOf(Quat /*rotation*/, const RowInfo& /*row*/) { return reference("rotation"); }
Json leafOf(const Shape& /*shape*/, const RowInfo& /*row*/) {
  return anyOf({reference("shape"), wholeUpTo(UINT32_MAX)});
}
Json leafOf(const JointKind& /*kind*/, const RowInfo& /*row*/) {
  return alternativesOf<JointKind>();
}
Json leafOf(const FieldLaw& /*law*/, const RowInfo& /*row*/) { return alternativesOf<FieldLaw>(); }
Json leafOf(const script::Action& /*action*/, const RowInfo& /*row*/) {
  return alternativesOf<script::Action>();
}
Json leafOf(const script::Expectation& /*expectation*/, const RowInfo& /*row*/) {
  return alternativesOf<script::Expectation>();
}
template <script::Role Is>
Json leafOf(const script::Named<Is>& /*object*/, const RowInfo& /*row*/) {
  return ofType("string");
}
Json leafOf(const JointAxis& /*axis*/, const RowInfo& /*row*/) { return reference("jointAxis"); }

Json leafOf(float /*number*/, const RowInfo& row) {
  if (row.holes) return {{"type", {"number", "null"}}};
  return row.unbounded != 0 ? reference("unbounded") : ofType("number");
}

Json leafOf(Vec3 /*vector*/, const RowInfo& row) {
  if (row.form == VectorForm::Angular)
    return anyOf({ofType("number"), arrayOf(ofType("number"), 3, 3)});
  const bool inHost = row.form == VectorForm::HostPoint || row.form == VectorForm::HostDirection;
  return inHost ? arrayOf(ofType("number"), 3, 3) : reference("vector");
}

Json leafOf(const Mat3& /*matrix*/, const RowInfo& /*row*/) {
  return anyOf({ofType("number"), arrayOf(arrayOf(ofType("number"), 3, 3), 3, 3)});
}

template <class T>
Json schemaOf(const T& value, const RowInfo& row) {
  if constexpr (requires { value.has_value(); }) {
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): only its type is read
    const Json inner = schemaOf(typename T::value_type{}, row);
    return row.required ? inner : anyOf({inner, ofType("null")});
  } else if constexpr (requires { value.get_allocator(); } && !std::is_same_v<T, std::string>) {
    return {{"type", "array"}, {"items", schemaOf(typename T::value_type{}, row)}};
  } else if constexpr (NamedEnum<T>) {
    return oneOfWords(wordsOf<T>());
  } else if constexpr (Keyed<const T> && !std::is_same_v<T, JointAxis>) {
    return objectOf(value);
  } else {
    return leafOf(value, row);
  }
}

Json schemaOfFile(const char* title, const Json& object) {
  Json schema{{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", title}};
  schema.update(object);
  schema["properties"]["version"] = {
      {"type", "integer"}, {"minimum", 1}, {"maximum", kFormatVersion}};
  schema["$defs"] = {
      {"vector", arrayOf(ofType("number"), 2, 3)},
      {"rotation", anyOf({ofType("number"), arrayOf(ofType("number"), 4, 4)})},
      {"bits", anyOf({wholeUpTo(UINT64_MAX),
                      {{"type", "string"}, {"pattern", "^([0-9]+|0[xX][0-9a-fA-F]+)$"}}})},
      {"unbounded", anyOf({ofType("number"), oneOfWords(std::array{"infinity", "-infinity"})})}};
  return schema;
}

Json sceneSchema() {
  Json schema = schemaOfFile("Keel scene", objectOf(SceneFile{}));
  schema["properties"]["shapes"]["items"] = reference("shape");
  schema["$defs"]["jointAxis"] = objectOf(JointAxis{});
  schema["$defs"]["shape"] = alternativesOf<Shape>();
  schema["$defs"]["shape"]["anyOf"].push_back(objectOf(ShapeInFile{}));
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

void expectShipped(const Json& schema, const std::string& file) {
  const std::string expected = laidOut(schema) + "\n";
  std::ifstream shipped(file);
  if (std::string(std::istreambuf_iterator<char>(shipped), {}) == expected) return;
  std::ofstream(file + ".new") << expected;
  FAIL() << "the format has changed; move " << file << ".new over the schema";
}

TEST(Schemas, AreWhatTheReadersRead) {
  expectShipped(sceneSchema(), KEEL_SCHEMAS "/scene.schema.json");
  expectShipped(schemaOfFile("Keel script", objectOf(script::ScriptFile{})),
                KEEL_SCHEMAS "/script.schema.json");
}

}  // namespace
}  // namespace keel::io::detail
