#include "modules/io/gltf/meshes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "modules/io/gltf/accessors.hpp"
#include "modules/io/gltf/instances.hpp"

namespace keel::io::detail::gltf {
namespace {

std::optional<int> attributeOf(const std::map<std::string, int>& attributes,
                               const std::string& name) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? std::nullopt : std::optional(found->second);
}

Vec3 vectorAt(const std::vector<float>& numbers, std::size_t at) {
  return {numbers[3 * at], numbers[3 * at + 1], numbers[3 * at + 2]};
}

// Calls `visit` with the positions in the index list of each triangle's three corners.
template <class Visit>
void forEachTriangle(int mode, std::size_t count, const Visit& visit) {
  const std::size_t stride = mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1;
  for (std::size_t at = 0; at + 2 < count; at += stride) {
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      visit(at + 1, at + 2, std::size_t{0});
    } else {
      const std::size_t odd = mode == TINYGLTF_MODE_TRIANGLE_STRIP ? at % 2 : 0;
      visit(at, at + 1 + odd, at + 2 - odd);
    }
  }
}

// Merges equal vertices, and returns the new index of each old vertex.
std::vector<std::uint32_t> weld(std::vector<Vec3>& vertices) {
  std::vector<std::uint32_t> order(vertices.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {}, [&vertices](std::uint32_t at) {
    return std::tuple(vertices[at].x, vertices[at].y, vertices[at].z, at);
  });
  std::vector<Vec3> distinct;
  std::vector<std::uint32_t> newIndex(order.size());
  for (const std::uint32_t at : order) {
    if (distinct.empty() || distinct.back() != vertices[at]) distinct.push_back(vertices[at]);
    newIndex[at] = static_cast<std::uint32_t>(distinct.size() - 1);
  }
  vertices = std::move(distinct);
  return newIndex;
}

// Appends the triangles of `from` under the weld's index map plus `base`, but for those that
// welding has collapsed.
void appendWelded(const TriangleMesh& from, const std::vector<std::uint32_t>& newIndex,
                  std::uint32_t base, TriangleMesh& to) {
  for (std::size_t at = 0; at < from.indices.size(); at += 3) {
    const std::uint32_t a = newIndex[from.indices[at]];
    const std::uint32_t b = newIndex[from.indices[at + 1]];
    const std::uint32_t c = newIndex[from.indices[at + 2]];
    if (a == b || b == c || c == a) continue;
    to.indices.insert(to.indices.end(), {a + base, b + base, c + base});
    to.materials.push_back(from.materials[at / 3]);
  }
}

// Whether each edge is traversed once in each direction, as on the surface of a solid.
bool isClosed(const std::vector<std::uint32_t>& indices) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> along;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> against;
  for (std::size_t at = 0; at < indices.size(); ++at) {
    along.emplace_back(indices[at], indices[at % 3 == 2 ? at - 2 : at + 1]);
    against.emplace_back(along.back().second, along.back().first);
  }
  std::ranges::sort(along);
  std::ranges::sort(against);
  return along == against;
}

// Returns the signed volume of a closed surface, which is negative if the surface faces inwards.
double volumeOf(const TriangleMesh& mesh) {
  double sixfold = 0;
  for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
    const auto corner = [&](std::size_t which) {
      return mesh.vertices[mesh.indices[at + which]] - mesh.vertices.front();
    };
    sixfold += dot(corner(0), cross(corner(1), corner(2)));
  }
  return sixfold / 6;
}

}  // namespace

bool MeshGatherer::hasCount(int accessor, std::size_t numbers, std::size_t expected) {
  if (numbers < expected)
    refuseAccessor(source_, accessor, "has too few elements for the mesh or skin that uses it");
  return !source_.failed();
}

std::vector<Vec3> MeshGatherer::verticesOf(const tinygltf::Primitive& primitive,
                                           std::span<const double> weights) {
  const std::optional<int> positions = attributeOf(primitive.attributes, "POSITION");
  if (!source_.spend(1 + weights.size()) || !positions) return {};
  const std::vector<float> numbers = readFloats(source_, model_, *positions, TINYGLTF_TYPE_VEC3);
  std::vector<Vec3> vertices(numbers.size() / 3);
  for (std::size_t at = 0; at < vertices.size(); ++at) vertices[at] = vectorAt(numbers, at);

  for (std::size_t target = 0; target < std::min(weights.size(), primitive.targets.size());
       ++target) {
    const std::optional<int> morph = attributeOf(primitive.targets[target], "POSITION");
    if (weights[target] == 0 || !morph) continue;
    const std::vector<float> shifts = readFloats(source_, model_, *morph, TINYGLTF_TYPE_VEC3);
    if (!hasCount(*morph, shifts.size(), numbers.size())) return {};
    for (std::size_t at = 0; at < vertices.size(); ++at)
      vertices[at] += vectorAt(shifts, at) * static_cast<float>(weights[target]);
  }
  return vertices;
}

std::vector<Affine> MeshGatherer::bonesOf(const tinygltf::Skin& skin, const Affine& fromWorld) {
  if (!source_.spend(skin.joints.size())) return {};
  std::vector<float> binds;
  if (skin.inverseBindMatrices >= 0) {
    binds = readFloats(source_, model_, skin.inverseBindMatrices, TINYGLTF_TYPE_MAT4);
    if (!hasCount(skin.inverseBindMatrices, binds.size(), 16 * skin.joints.size())) return {};
  }
  std::vector<Affine> bones;
  for (const int joint : skin.joints) {
    const Affine bind =
        binds.empty()
            ? Affine{}
            : Affine::fromColumns(std::span(binds).subspan(16 * bones.size()).first<16>());
    bones.push_back(fromWorld * forest_.nodes[static_cast<std::size_t>(joint)].world.map() * bind);
  }
  return bones;
}

void MeshGatherer::applySkin(const tinygltf::Primitive& primitive, std::span<const Affine> bones,
                             std::vector<Vec3>& vertices) {
  std::vector<Vec3> deformed(vertices.size());
  for (const char* set : {"0", "1"}) {
    const auto joints = attributeOf(primitive.attributes, std::string("JOINTS_") + set);
    const auto weights = attributeOf(primitive.attributes, std::string("WEIGHTS_") + set);
    if (!joints || !weights) continue;
    const std::vector<std::uint32_t> which =
        readIndices(source_, model_, *joints, TINYGLTF_TYPE_VEC4);
    const std::vector<float> shares = readFloats(source_, model_, *weights, TINYGLTF_TYPE_VEC4);
    const std::size_t count = 4 * vertices.size();
    if (!hasCount(*joints, which.size(), count) || !hasCount(*weights, shares.size(), count))
      return;
    for (std::size_t at = 0; at < count; ++at) {
      if (shares[at] == 0) continue;
      if (which[at] >= bones.size()) {
        return refuseAccessor(
            source_, *joints,
            fmt::format("names joint {}; the skin has {}", which[at], bones.size()));
      }
      deformed[at / 4] += bones[which[at]] * vertices[at / 4] * shares[at];
    }
  }
  vertices = std::move(deformed);
}

void MeshGatherer::addPrimitive(const tinygltf::Primitive& primitive, std::vector<Vec3> vertices,
                                bool mirrored) {
  if (vertices.empty() || source_.failed()) return;
  std::vector<std::uint32_t> indices(vertices.size());
  std::iota(indices.begin(), indices.end(), 0U);
  if (const std::optional<int> listed = attributeOf(primitive.attributes, kIndices)) {
    indices = readIndices(source_, model_, *listed, TINYGLTF_TYPE_SCALAR);
    if (const auto most = std::ranges::max_element(indices);
        most != indices.end() && *most >= vertices.size()) {
      return refuseAccessor(
          source_, *listed,
          fmt::format("is out of range: it names vertex {} of a primitive with {}", *most,
                      vertices.size()));
    }
  }
  if (!std::ranges::all_of(vertices, [](Vec3 vertex) { return std::isfinite(length(vertex)); })) {
    return refuseAccessor(source_, primitive.attributes.at("POSITION"),
                          "holds a vertex that overflows once it is placed");
  }

  // Primitives may share their vertices, and a hull must have only this one's.
  TriangleMesh& mesh = gathered_.value;
  constexpr std::uint32_t kUnused = UINT32_MAX;
  std::vector<std::uint32_t> kept(vertices.size(), kUnused);
  for (std::uint32_t& index : indices) {
    if (kept[index] == kUnused) {
      kept[index] = static_cast<std::uint32_t>(mesh.vertices.size());
      mesh.vertices.push_back(vertices[index]);
    }
    index = kept[index];
  }
  if (primitive.mode < TINYGLTF_MODE_TRIANGLES)
    return note(gathered_.notes, "its mesh has points or lines, which make no surface");
  const bool twoSided = primitive.material >= 0 &&
                        model_.materials[static_cast<std::size_t>(primitive.material)].doubleSided;
  forEachTriangle(primitive.mode, indices.size(), [&](std::size_t a, std::size_t b, std::size_t c) {
    if (mirrored) std::swap(b, c);
    mesh.indices.insert(mesh.indices.end(), {indices[a], indices[b], indices[c]});
    if (twoSided)
      backFaces_.indices.insert(backFaces_.indices.end(), {indices[a], indices[c], indices[b]});
  });
  const std::uint8_t number = numberOf(primitive.material);
  mesh.materials.resize(mesh.indices.size() / 3, number);
  backFaces_.materials.resize(backFaces_.indices.size() / 3, number);
}

// The last number is kept for triangles with no material, in case the others run out.
std::uint8_t MeshGatherer::numberOf(int material) {
  const auto find = [this](int wanted) { return std::ranges::find(palette_, wanted); };
  if (find(material) == palette_.end() && palette_.size() >= UINT8_MAX && material >= 0) {
    note(gathered_.notes, "its mesh has over 255 materials, and the rest are left out");
    material = -1;
  }
  if (find(material) == palette_.end()) palette_.push_back(material);
  return static_cast<std::uint8_t>(find(material) - palette_.begin());
}

void MeshGatherer::addMesh(std::size_t mesh) {
  for (const tinygltf::Primitive& primitive : model_.meshes[mesh].primitives)
    addPrimitive(primitive, verticesOf(primitive, model_.meshes[mesh].weights), false);
}

void MeshGatherer::addMeshOf(const Node& node, const Affine& toRoot, const Node& root) {
  const std::optional<std::size_t> index = node.json["mesh"].index(model_.meshes.size(), "meshes");
  if (!index) return;
  const tinygltf::Mesh& mesh = model_.meshes[*index];
  std::vector<double> own;
  for (const Value weight : node.json["weights"].elements())
    own.push_back(weight.number().value_or(0));

  // A skin puts its vertices in the world, whatever the node's own transform is.
  std::vector<Affine> bones;
  if (const auto skin = node.json["skin"].index(model_.skins.size(), "skins"))
    bones = bonesOf(model_.skins[*skin], root.world.map().inverted().value_or(Affine{}));

  for (const tinygltf::Primitive& primitive : mesh.primitives) {
    std::vector<Vec3> vertices = verticesOf(primitive, own.empty() ? mesh.weights : own);
    const bool skinned = !bones.empty() && primitive.attributes.contains("JOINTS_0") &&
                         primitive.attributes.contains("WEIGHTS_0");
    if (skinned) {
      applySkin(primitive, bones, vertices);
    } else {
      for (Vec3& vertex : vertices) vertex = toRoot * vertex;
    }
    addPrimitive(primitive, std::move(vertices), toRoot.determinant() < 0);
  }
}

void MeshGatherer::addNode(std::size_t node, bool withChildren, bool withInstances) {
  std::vector<std::pair<std::size_t, Affine>> waiting{{node, {}}};
  while (!waiting.empty()) {
    const auto [at, toRoot] = waiting.back();
    waiting.pop_back();
    if (!source_.spend(forest_.nodes[at].json.json().contents.span)) return;
    if (hasInstances(forest_.nodes[at]) && (withInstances || at != node)) {
      for (const Placement& instance : instancesOf(source_, model_, forest_.nodes[at]))
        addMeshOf(forest_.nodes[at], toRoot * instance.map(), forest_.nodes[node]);
    } else {
      addMeshOf(forest_.nodes[at], toRoot, forest_.nodes[node]);
    }
    if (!withChildren) return;
    for (const std::size_t child : forest_.nodes[at].children)
      waiting.emplace_back(child, toRoot * forest_.nodes[child].local.map());
  }
}

Noted<TriangleMesh> MeshGatherer::finish(bool forHull) {
  TriangleMesh& mesh = gathered_.value;
  const std::vector<std::uint32_t> newIndex = weld(mesh.vertices);
  appendWelded({{}, std::exchange(mesh.indices, {}), std::exchange(mesh.materials, {})}, newIndex,
               0, mesh);

  // Back faces are offset by a few ulps, or a solver would take each edge for a fold.
  const bool hasBacks =
      !forHull && !backFaces_.indices.empty() && !(isClosed(mesh.indices) && volumeOf(mesh) > 0);
  if (hasBacks) {
    const std::vector<Vec3> fronts = mesh.vertices;
    for (const Vec3 front : fronts)
      mesh.vertices.push_back(front + Vec3{std::max(std::abs(front.x) * 0x1p-21F, 1e-9F), 0, 0});
    appendWelded(backFaces_, newIndex, static_cast<std::uint32_t>(fronts.size()), mesh);
  }
  if (palette_.size() < 2) mesh.materials = {};
  return std::move(gathered_);
}

}  // namespace keel::io::detail::gltf
