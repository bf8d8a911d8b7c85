// Builds small glTF files, and loads them into a 3D world.
#pragma once

#include <cmath>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "conformance/fixture.hpp"
#include "keel/io/gltf.hpp"

namespace keel::conformance {

/// Each list is the JSON between its brackets.
struct GltfFile {
  std::string nodes{};
  std::string shapes{R"({"type": "box"}, {"type": "sphere"},
                        {"type": "box", "box": {"size": [40, 1, 40]}})"};
  std::string materials{}, filters{}, joints{}, meshes{}, accessors{};
  std::string more{};  ///< Members of the top level, each followed by a comma.
  std::string binary{};

  template <class T>
  void append(const std::vector<T>& numbers) {
    binary.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T));
    binary.resize((binary.size() + 3) / 4 * 4);
  }

  /// The one view is the whole buffer. `fields` are the accessor's other members.
  template <class T>
  void addAccessor(const std::vector<T>& numbers, const std::string& fields) {
    accessors += std::string(accessors.empty() ? "" : ",") + R"({"bufferView": 0, "byteOffset": )" +
                 std::to_string(binary.size()) + ", " + fields + "}";
    append(numbers);
  }

  void addPoints(const std::vector<Vec3>& points) {
    addAccessor(points, R"("componentType": 5126, "type": "VEC3", "count": )" +
                            std::to_string(points.size()));
  }

  /// Mesh 0 is a square 2 m across that faces up, and mesh 1 a tetrahedron with its legs on the
  /// axes.
  static GltfFile withMeshes() {
    GltfFile file;
    file.addPoints({{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {-1, 0, -1}, {1, 0, 1}, {1, 0, -1}});
    file.addPoints({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    file.addAccessor<std::uint16_t>({0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3},
                                    R"("componentType": 5123, "type": "SCALAR", "count": 12)");
    file.meshes = R"({"primitives": [{"attributes": {"POSITION": 0}}]},
                     {"primitives": [{"attributes": {"POSITION": 1}, "indices": 2}]})";
    return file;
  }

  /// With a `uri`, the buffer is to be found there.
  std::string json(const std::string& uri = "") const {
    const std::string length = R"("byteLength": )" + std::to_string(binary.size());
    const std::string buffers =
        binary.empty() ? ""
                       : R"("buffers": [{)" + (uri.empty() ? "" : R"("uri": ")" + uri + "\", ") +
                             length + R"(}], "bufferViews": [{"buffer": 0, )" + length + "}],";
    return R"({"asset": {"version": "2.0"}, )" + more + buffers + R"("accessors": [)" + accessors +
           R"(], "meshes": [)" + meshes +
           R"(], "extensions": {"KHR_implicit_shapes": {"shapes": [)" + shapes +
           R"(]}, "KHR_physics_rigid_bodies": {"physicsMaterials": [)" + materials +
           R"(], "collisionFilters": [)" + filters + R"(], "physicsJoints": [)" + joints +
           "]}},\n\"nodes\": [" + nodes + "]}";
  }

  static std::string glbOf(std::string text, const std::string& buffer) {
    const auto word = [](std::size_t number) {
      std::string bytes(4, '\0');
      const auto narrow = static_cast<std::uint32_t>(number);
      std::memcpy(bytes.data(), &narrow, sizeof narrow);
      return bytes;
    };
    text.resize((text.size() + 3) / 4 * 4, ' ');
    std::string chunks = word(text.size()) + "JSON" + text;
    if (!buffer.empty()) chunks += word(buffer.size()) + std::string("BIN\0", 4) + buffer;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }

  std::string glb() const { return glbOf(json(), binary); }
};

/// A node with those members of the extension, and those of its own.
inline std::string gltfNode(const std::string& physics, const std::string& own = "") {
  return "{" + own + (own.empty() ? "" : ", ") + R"("extensions": {"KHR_physics_rigid_bodies": {)" +
         physics + "}}}";
}

inline std::string gltfList(std::initializer_list<std::string> items) {
  std::string all;
  for (const std::string& item : items) all += (all.empty() ? "" : ",\n") + item;
  return all;
}

/// A `collider` member. By default shape 0 is a unit box, 1 a unit ball and 2 a floor.
inline std::string gltfCollider(int shape, const std::string& more = "") {
  return R"("collider": {"geometry": {"shape": )" + std::to_string(shape) + "}" +
         (more.empty() ? "" : ", ") + more + "}";
}

inline std::string gltfFloor(const std::string& more = "") {
  return gltfNode(gltfCollider(2, more), R"("translation": [0, -0.5, 0])");
}

class GltfTest : public WorldTest {
 protected:
  void SetUp() override {
    open();
    KEEL_NEEDS(Dimension::Three, ShapeType::ConvexHull, ShapeType::TriangleMesh);
  }

  /// Into an empty world. Each warning must contain the next of `warnings`.
  void load(const GltfFile& file, Words warnings = {}, const io::GltfOptions& options = {}) {
    open();
    Result<io::Gltf> read = io::parseGltf(file.glb(), {}, options);
    if (!read) throw std::runtime_error(read.error().message);
    gltf = *std::move(read);
    const Result<io::GltfIds> added = io::addGltf(*world, gltf);
    if (!added) throw std::runtime_error(added.error().message);
    ids = *added;

    std::vector<testing::Matcher<io::GltfWarning>> expected;
    for (const std::string_view words : warnings)
      expected.push_back(testing::Field(&io::GltfWarning::message, testing::HasSubstr(words)));
    std::string all;
    for (const io::GltfWarning& warning : gltf.warnings) all += warning.message + "\n";
    EXPECT_THAT(gltf.warnings, testing::ElementsAreArray(expected)) << all;
  }

  RigidBody bodyOf(std::size_t node) { return world->body(ids.nodes.at(node).body); }
  ColliderDesc colliderAt(std::size_t node) {
    return world->collider(ids.nodes.at(node).collider).desc();
  }

  /// Where a ray from 20 m back along `direction` to `through` meets something, or else NaN.
  Vec3 surface(Vec3 through, Vec3 direction = {0, -1, 0}) {
    const auto hit = world->raycast({through - direction * 20, direction, 40});
    return hit ? hit->point : Vec3{kNan, kNan, kNan};
  }

  bool isClear(Vec3 through) { return std::isnan(surface(through).x); }

  io::Gltf gltf;
  io::GltfIds ids;
};

}  // namespace keel::conformance
