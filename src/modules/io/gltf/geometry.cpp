#include "modules/io/gltf/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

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
  if (stretch.determinant() < 0) std::ranges::reverse(mesh.indices);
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

Geometries::Origin Geometries::originOf(std::size_t node, bool withChildren, bool hull) const {
  const Value json = forest_.nodes[node].json;
  if (withChildren && !forest_.nodes[node].children.empty()) return {From::Subtree, node, hull};
  if (!source_.spend(json.json().contents.count)) return {From::Node, node, hull};
  const std::optional<std::size_t> mesh = json["mesh"].index(meshCount_, "meshes");
  if (!mesh || json["skin"] || json["weights"] || json["extensions"]["EXT_mesh_gpu_instancing"])
    return {From::Node, node, hull};
  return {From::Mesh, *mesh, hull};
}

const Geometries::Gathered& Geometries::gather(Origin origin) {
  const auto [entry, isNew] = gathered_.try_emplace(origin);
  Gathered& gathered = entry->second;
  if (model_ == nullptr) {
    source_.fail(
        {ErrorCode::Unsupported,
         "a collider uses a mesh, and the meshes are compressed; export them uncompressed"});
  }
  if (!isNew || source_.failed()) return gathered;

  MeshGatherer gatherer(source_, *model_, forest_);
  if (origin.from == From::Mesh) {
    gatherer.addMesh(origin.index);
  } else {
    gatherer.addNode(origin.index, origin.from == From::Subtree);
  }
  Noted<TriangleMesh> mesh = gatherer.finish(origin.hull);
  std::vector<Vec3>& points = mesh.value.vertices;
  gathered.notes = std::move(mesh.notes);
  if (!origin.hull) {
    gathered.thickness = largestSide(mesh.value);
    if (!mesh.value.indices.empty()) gathered.shape = std::move(mesh.value);
  } else if (!points.empty()) {
    gathered.thickness = thinnessOf(points).width;
    gathered.shape = ConvexHull{std::move(points)};
  }
  return gathered;
}

ColliderDesc Geometries::place(Origin origin, const Placement& node, Notes& notes) {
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
  return collider;
}

ColliderDesc Geometries::of(Value geometry, const Placement& node, bool dynamic, Notes& notes) {
  const auto shape = geometry["shape"].index(shapes_.size(), "shapes");
  const auto from = geometry["node"].index(forest_.nodes.size(), "nodes");
  const auto mesh = geometry["mesh"].index(meshCount_, "meshes");
  const bool convex = geometry["convexHull"].flag().value_or(false);
  if ((shape ? 1 : 0) + (from ? 1 : 0) + (mesh ? 1 : 0) != 1)
    geometry.refuse(R"(must have exactly one of "shape", "node" and "mesh")");
  if (source_.failed()) return {};
  if (node.hasZeroScale()) {
    note(notes, "its scale is zero, so it has no collider");
    return {};
  }

  if (shape) {
    for (const std::string& text : shapes_[*shape].notes) note(notes, text);
    ColliderDesc collider = colliderOf(shapes_[*shape].value, node, notes);
    source_.spend(elementsIn(collider.shape));
    return collider;
  }
  if (dynamic && !convex)
    note(notes, "its mesh is on a dynamic body, and is imported as a convex hull");
  const bool hull = convex || dynamic;
  return place(from ? originOf(*from, true, hull) : Origin{From::Mesh, mesh.value_or(0), hull},
               node, notes);
}

ColliderDesc Geometries::drawnBy(std::size_t node, Notes& notes) {
  return place(originOf(node, false, false), forest_.nodes[node].world, notes);
}

}  // namespace keel::io::detail::gltf
