#include "modules/io/gltf/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "modules/io/gltf/instances.hpp"
#include "modules/io/gltf/meshes.hpp"

namespace keel::io::detail::gltf {
namespace {

float largestSide(const TriangleMesh& mesh) {
  float most = 0;
  for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
    const Vec3 corner = mesh.vertices[mesh.indices[at]];
    most = std::max(most, length(cross(mesh.vertices[mesh.indices[at + 1]] - corner,
                                       mesh.vertices[mesh.indices[at + 2]] - corner)));
  }
  return std::sqrt(most);
}

TriangleMesh stretched(TriangleMesh mesh, const Affine& stretch) {
  for (Vec3& vertex : mesh.vertices) vertex = stretch * vertex;
  if (stretch.determinant() < 0) {
    std::ranges::reverse(mesh.indices);
    std::ranges::reverse(mesh.materials);
  }
  return mesh;
}

std::size_t elementsIn(const Shape& shape) {
  if (const auto* mesh = shape.as<TriangleMesh>())
    return mesh->vertices.size() + mesh->indices.size();
  const auto* hull = shape.as<ConvexHull>();
  return hull != nullptr ? hull->points.size() : 0;
}

}  // namespace

Geometries::Geometries(Source& source, const tinygltf::Model* model, const Forest& forest)
    : source_(source),
      model_(model),
      forest_(forest),
      shapes_(readImplicitShapes(Value(source))),
      meshCount_(Value(source)["meshes"].elements().size()) {
  for (const Node& node : forest.nodes) node.json["mesh"].index(meshCount_, "meshes");
}

// Returns the simplest origin that gives all of `most`, since more colliders share that.
Geometries::Origin Geometries::originOf(std::size_t node, From most, bool hull) const {
  const Value json = forest_.nodes[node].json;
  if (most == From::Subtree && !forest_.nodes[node].children.empty()) return {most, node, hull};
  if (!source_.spend(json.json().contents.count)) return {From::Node, node, hull};
  if (most != From::OneInstance && hasInstances(forest_.nodes[node]))
    return {From::Node, node, hull};
  const std::optional<std::size_t> mesh = json["mesh"].index(meshCount_, "meshes");
  if (!mesh || json["skin"] || json["weights"]) return {From::OneInstance, node, hull};
  return {From::Mesh, *mesh, hull};
}

bool Geometries::hasMeshes() {
  if (model_ == nullptr) {
    source_.fail(
        {ErrorCode::Unsupported,
         "a collider uses a mesh, and the meshes are compressed; export them uncompressed"});
  }
  return !source_.failed();
}

bool Geometries::isOwnMesh(std::size_t node, Value geometry) const {
  return geometry["node"].index(forest_.nodes.size(), "nodes") == node &&
         forest_.nodes[node].children.empty();
}

std::vector<Placement> Geometries::copiesOf(std::size_t node, std::optional<Value> geometry) {
  const bool isCopied = hasInstances(forest_.nodes[node]) &&
                        (!geometry || !(*geometry)["node"] || isOwnMesh(node, *geometry));
  if (!isCopied) return {Placement{}};
  return hasMeshes() ? instancesOf(source_, *model_, forest_.nodes[node])
                     : std::vector<Placement>();
}

const Geometries::Gathered& Geometries::gather(Origin origin) {
  const auto [entry, isNew] = gathered_.try_emplace(origin);
  Gathered& gathered = entry->second;
  if (!hasMeshes() || !isNew) return gathered;

  MeshGatherer gatherer(source_, *model_, forest_);
  if (origin.from == From::Mesh) {
    gatherer.addMesh(origin.index);
  } else {
    gatherer.addNode(origin.index, origin.from == From::Subtree, origin.from != From::OneInstance);
  }
  Noted<TriangleMesh> mesh = gatherer.finish(origin.hull);
  std::vector<Vec3>& points = mesh.value.vertices;
  gathered.notes = std::move(mesh.notes);
  if (!origin.hull) {
    gathered.materials = gatherer.materials();
    gathered.thickness = largestSide(mesh.value);
    if (!mesh.value.indices.empty()) gathered.shape = std::move(mesh.value);
  } else if (!points.empty()) {
    gathered.thickness = thinnessOf(points).width;
    gathered.shape = ConvexHull{std::move(points)};
  }
  return gathered;
}

Geometry Geometries::place(Origin origin, const Placement& node, Notes& notes) {
  const Gathered& gathered = gather(origin);
  const Vec3 size = times(node.scale(), node.signs());
  const float least = std::min({size.x, size.y, size.z});
  ColliderDesc collider;
  if (!node.sheared() && gathered.thickness * least >= kMinWidth) {
    collider = {.shape = gathered.shape, .scale = node.scale()};
  } else if (!source_.spend(elementsIn(gathered.shape))) {
    return {};
  } else if (const auto* hull = gathered.shape.as<ConvexHull>()) {
    collider.shape = solidHull(stretched({hull->points}, node.stretch).vertices, notes);
  } else if (const auto* mesh = gathered.shape.as<TriangleMesh>()) {
    TriangleMesh baked = stretched(*mesh, node.stretch);
    if (largestSide(baked) >= kMinWidth) collider.shape = std::move(baked);
  }

  if (collider.shape.type() == ShapeType::Empty) {
    note(notes,
         fmt::format("its geometry has no triangle over {} m across, and is dropped", kMinWidth));
  } else {
    for (const std::string& text : gathered.notes) note(notes, text);
  }
  return {collider, gathered.materials};
}

Geometry Geometries::of(std::size_t node, Value geometry, const Placement& placed, MeshUse use,
                        Notes& notes) {
  const auto shape = geometry["shape"].index(shapes_.size(), "shapes");
  const auto from = geometry["node"].index(forest_.nodes.size(), "nodes");
  const auto mesh = geometry["mesh"].index(meshCount_, "meshes");
  const bool convex = geometry["convexHull"].flag().value_or(false);
  if ((shape ? 1 : 0) + (from ? 1 : 0) + (mesh ? 1 : 0) != 1)
    geometry.refuse(R"(must have exactly one of "shape", "node" and "mesh")");
  if (source_.failed()) return {};
  if (placed.hasZeroScale()) {
    note(notes, "its scale is zero, so it has no collider");
    return {};
  }

  if (shape) {
    for (const std::string& text : shapes_[*shape].notes) note(notes, text);
    const ColliderDesc collider = colliderOf(shapes_[*shape].value, placed, notes);
    source_.spend(elementsIn(collider.shape));
    return {collider};
  }
  if (use == MeshUse::HullOfDynamic && !convex) {
    note(notes,
         "its mesh is on a dynamic body, and is imported as a convex hull; `keel cook` keeps its "
         "form");
  }
  const bool hull = convex || use == MeshUse::HullOfDynamic;
  const From most = isOwnMesh(node, geometry) ? From::OneInstance : From::Subtree;
  Geometry found =
      place(from ? originOf(*from, most, hull) : Origin{From::Mesh, mesh.value_or(0), hull}, placed,
            notes);
  if (use != MeshUse::Surface) found.materials.clear();
  return found;
}

Geometry Geometries::drawnBy(std::size_t node, const Placement& placed, Notes& notes) {
  return place(originOf(node, From::OneInstance, false), placed, notes);
}

}  // namespace keel::io::detail::gltf
