// tinygltf passes over a value of the wrong type, trusts indices and sizes, and opens any file that
// a buffer or an image names. So it is given only the sections that describe geometry, after they
// are checked. They hold no URI: `readBuffers` supplies the buffers.
#include "modules/io/gltf/model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <utility>
#include <vector>

#include "modules/io/gltf/accessors.hpp"
#include "modules/io/gltf/buffer_files.hpp"

namespace keel::io::detail::gltf {
namespace {

// Writes the checked members of one object.
class Members {
 public:
  explicit Members(Value object) : object_(object) {}

  Members& raw(std::string_view key, std::string_view json) {
    parts_.push_back(fmt::format(R"("{}":{})", key, json));
    return *this;
  }

  Members& whole(std::string_view key, bool required = false) {
    return maybe(key, member(key, required).whole());
  }

  Members& index(std::string_view key, std::size_t count, std::string_view list,
                 bool required = false) {
    return maybe(key, member(key, required).index(count, list));
  }

  template <class Write>
  Members& each(std::string_view key, const Write& write) {
    std::vector<std::string> items;
    for (const Value element : object_[key].elements()) items.push_back(write(element));
    return raw(key, fmt::format("[{}]", fmt::join(items, ",")));
  }

  std::string json() const { return fmt::format("{{{}}}", fmt::join(parts_, ",")); }

 private:
  Value member(std::string_view key, bool required) const {
    return required ? object_.required(key) : object_[key];
  }

  Members& maybe(std::string_view key, std::optional<std::size_t> number) {
    return number ? raw(key, std::to_string(*number)) : *this;
  }

  Value object_;
  std::vector<std::string> parts_;
};

constexpr bool kRequired = true;

class GeometrySections {
 public:
  explicit GeometrySections(Value root) : root_(root) {}

  std::string json() const {
    return Members(root_)
        .raw("asset", R"({"version":"2.0"})")
        .each("bufferViews", [this](Value value) { return view(value); })
        .each("accessors", [this](Value value) { return accessor(value); })
        .each("materials", material)
        .each("meshes", [this](Value value) { return mesh(value); })
        .each("skins", [this](Value value) { return skin(value); })
        .json();
  }

 private:
  std::size_t countOf(std::string_view list) const { return root_[list].elements().size(); }

  static std::string material(Value value) {
    return fmt::format(R"({{"doubleSided":{}}})", value["doubleSided"].flag().value_or(false));
  }

  std::string view(Value value) const {
    return Members(value)
        .index("buffer", buffers_, "buffers", kRequired)
        .whole("byteOffset")
        .whole("byteLength", kRequired)
        .whole("byteStride")
        .json();
  }

  Members viewed(Value value, bool required) const {
    return Members(value).index("bufferView", views_, "bufferViews", required).whole("byteOffset");
  }

  static std::string componentType(Value value, bool ofIndices) {
    const Value type = value.required("componentType");
    const auto number = static_cast<int>(type.whole().value_or(0));
    if (!isComponentType(number, ofIndices))
      type.mustBe(ofIndices ? "5121, 5123 or 5125" : "from 5120 to 5123, 5125 or 5126");
    return std::to_string(number);
  }

  std::string accessor(Value value) const {
    Members members = viewed(value, !kRequired);
    members.whole("count", kRequired)
        .raw("componentType", componentType(value, false))
        .raw("type", jsonString(value.required("type").text()))
        .raw("normalized", value["normalized"].flag().value_or(false) ? "true" : "false");
    if (const Value sparse = value["sparse"]) {
      const Value indices = sparse.required("indices");
      members.raw("sparse",
                  Members(sparse)
                      .whole("count", kRequired)
                      .raw("indices", viewed(indices, kRequired)
                                          .raw("componentType", componentType(indices, true))
                                          .json())
                      .raw("values", viewed(sparse.required("values"), kRequired).json())
                      .json());
    }
    return members.json();
  }

  std::string attributes(Value value) const {
    Members members(value);
    for (const char* name : {"POSITION", "JOINTS_0", "WEIGHTS_0", "JOINTS_1", "WEIGHTS_1"})
      members.index(name, accessors_, "accessors");
    return members.json();
  }

  // tinygltf refuses indices that are only sparse, so they go among the attributes.
  std::string primitive(Value value) const {
    std::string own = attributes(value.required("attributes"));
    if (const auto indices = value["indices"].index(accessors_, "accessors"))
      own.insert(1, fmt::format(R"("{}":{}{})", kIndices, *indices, own.size() > 2 ? "," : ""));
    return Members(value)
        .raw("attributes", own)
        .index("material", materials_, "materials")
        .index("mode", TINYGLTF_MODE_TRIANGLE_FAN + 1, "modes")
        .each("targets", [this](Value target) { return attributes(target); })
        .json();
  }

  std::string mesh(Value value) const {
    return Members(value)
        .each("primitives", [this](Value part) { return primitive(part); })
        .each("weights",
              [](Value weight) { return fmt::format("{}", weight.number().value_or(0)); })
        .json();
  }

  std::string skin(Value value) const {
    return Members(value)
        .index("inverseBindMatrices", accessors_, "accessors")
        .each(
            "joints",
            [this](Value node) { return std::to_string(node.index(nodes_, "nodes").value_or(0)); })
        .json();
  }

  Value root_;
  std::size_t buffers_{countOf("buffers")}, views_{countOf("bufferViews")};
  std::size_t accessors_{countOf("accessors")}, nodes_{countOf("nodes")};
  std::size_t materials_{countOf("materials")};
};

}  // namespace

tinygltf::Model loadModel(Source& source, const Container& container,
                          const std::filesystem::path& folder, const GltfOptions& options) {
  std::vector<tinygltf::Buffer> buffers = readBuffers(source, container.binary, folder, options);
  const std::string json = GeometrySections(Value(source)).json();
  tinygltf::Model model;
  if (!std::in_range<unsigned>(json.size()))
    source.fail({ErrorCode::LimitExceeded, "the JSON passes 4 GiB"});
  if (source.failed()) return model;

  tinygltf::TinyGLTF loader;
  std::string error;
  std::string warning;
  if (loader.LoadASCIIFromString(&model, &error, &warning, json.data(),
                                 static_cast<unsigned>(json.size()), "")) {
    model.buffers = std::move(buffers);
    checkAccessors(source, model);
    return model;
  }

  // It reads the lists in order, so the first element that is missing is the one that it refused.
  const auto blame = [&source](const char* list, std::size_t read, std::string_view text) {
    const std::vector<Value> elements = Value(source)[list].elements();
    if (read < elements.size()) elements[read].refuse(text);
  };
  blame("bufferViews", model.bufferViews.size(),
        "has a bad byteStride; it must be a multiple of 4, up to 252");
  blame("accessors", model.accessors.size(), "has an unknown type");
  source.fail({ErrorCode::InvalidArgument, "the meshes cannot be read: " + jsonString(error)});
  return {};
}

}  // namespace keel::io::detail::gltf
