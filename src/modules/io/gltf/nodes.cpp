// Nothing here recurses, so a deep hierarchy cannot overflow the stack.
#include "modules/io/gltf/nodes.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace keel::io::detail::gltf {
namespace {

Placement localPlacement(Value node) {
  if (float matrix[16]{}; node["matrix"].numbers(matrix)) {
    const Affine map = Affine::fromColumns(matrix);
    const bool identity = map.axes == Affine{}.axes && map.origin == Vec3{};
    if (matrix[3] != 0 || matrix[7] != 0 || matrix[11] != 0 || std::abs(matrix[15] - 1) > 1e-4F)
      node["matrix"].refuse("is not affine; it must be column by column, and end in 0, 0, 0 and 1");
    if (!identity && (node["translation"] || node["rotation"] || node["scale"]))
      node["matrix"].refuse("stands beside a translation, rotation or scale; it must be alone");
    if (!identity) return Placement::of(map);
  }
  return {
      {node["translation"].vector().value_or(Vec3{}), node["rotation"].rotation().value_or(Quat{})},
      Affine::scaling(node["scale"].vector().value_or(Vec3{1, 1, 1}))};
}

void linkChildren(std::vector<Node>& nodes) {
  for (std::size_t parent = 0; parent < nodes.size(); ++parent) {
    for (const Value listed : nodes[parent].json["children"].elements()) {
      const std::optional<std::size_t> child = listed.index(nodes.size(), "nodes");
      if (!child) return;
      if (const std::optional<std::size_t> other = nodes[*child].parent) {
        return listed.refuse(fmt::format(
            "is {}, already a child of node {}; a node must have one parent and be in no cycle",
            *child, *other));
      }
      nodes[*child].parent = parent;
      nodes[parent].children.push_back(*child);
    }
  }
}

// Orders parents before children. Each node has at most one parent, so a node that no root leads to
// is in a cycle or under one.
void sortParentsFirst(Forest& forest) {
  const std::vector<Node>& nodes = forest.nodes;
  std::vector<std::size_t>& order = forest.parentsFirst;
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    if (!nodes[at].parent) order.push_back(at);
  }
  std::vector<bool> reached(nodes.size());
  for (std::size_t next = 0; next < order.size(); ++next) {
    const std::size_t at = order[next];
    reached[at] = true;
    order.insert(order.end(), nodes[at].children.begin(), nodes[at].children.end());
  }
  if (order.size() == nodes.size()) return;

  std::size_t lost = 0;
  while (reached[lost]) ++lost;
  for (; !reached[lost]; lost = nodes[lost].parent.value_or(lost)) reached[lost] = true;
  nodes[lost].json.refuse("is its own ancestor; the nodes must form no cycle");
}

void markRoots(Source& source, std::vector<Node>& nodes, std::optional<std::size_t> wanted) {
  const Value root(source);
  const std::vector<Value> scenes = root["scenes"].elements();
  if (wanted && *wanted >= scenes.size()) {
    return source.fail(
        {ErrorCode::InvalidArgument,
         fmt::format("scene {} was asked for; the file has {}", *wanted, scenes.size())});
  }
  if (scenes.empty()) {
    for (Node& node : nodes) node.inScene = true;
    return;
  }
  if (!wanted) wanted = root["scene"].index(scenes.size(), "scenes");
  for (const Value listed : scenes[wanted.value_or(0)]["nodes"].elements()) {
    if (const auto at = listed.index(nodes.size(), "nodes")) nodes[*at].inScene = true;
  }
}

void markAnimated(Value root, std::vector<Node>& nodes) {
  for (const Value animation : root["animations"].elements()) {
    for (const Value channel : animation["channels"].elements()) {
      const Value target = channel["target"];
      std::string_view path = target["path"].text();
      std::optional<std::size_t> at = target["node"].index(nodes.size(), "nodes");
      const std::string_view pointer =
          target["extensions"]["KHR_animation_pointer"]["pointer"].text();
      if (constexpr std::string_view kNodes = "/nodes/"; pointer.starts_with(kNodes)) {
        std::size_t index = nodes.size();
        const char* end = pointer.data() + pointer.size();
        const char* rest = std::from_chars(pointer.data() + kNodes.size(), end, index).ptr;
        if (index < nodes.size() && rest != end) at = index;
        if (rest != end) path = {rest + 1, end};
      }
      if (!at) continue;
      if (path == "translation" || path == "rotation" || path == "scale")
        nodes[*at].animated = true;
      if (path.find(kPhysics) != std::string_view::npos) nodes[*at].physicsAnimated = true;
    }
  }
}

}  // namespace

Forest readForest(Source& source, std::optional<std::size_t> scene) {
  Forest forest;
  const std::vector<Value> listed = Value(source)["nodes"].elements();
  forest.nodes.resize(listed.size());
  for (std::size_t at = 0; at < listed.size(); ++at) {
    forest.nodes[at].json = listed[at];
    forest.nodes[at].physics = listed[at]["extensions"][kPhysics];
    forest.nodes[at].local = localPlacement(listed[at]);
  }
  linkChildren(forest.nodes);
  sortParentsFirst(forest);
  markRoots(source, forest.nodes, scene);
  markAnimated(Value(source), forest.nodes);

  for (const std::size_t at : forest.parentsFirst) {
    Node& node = forest.nodes[at];
    const Node* parent = node.parent ? &forest.nodes[*node.parent] : nullptr;
    node.world = parent != nullptr ? parent->world * node.local : node.local;
    node.inScene = node.inScene || (parent != nullptr && parent->inScene);
    const Affine map = node.world.map();
    if (!std::isfinite(length(map.origin) + map.determinant()))
      node.json.refuse("has a transform that overflows, with those above it");
  }
  if (source.failed()) return {};
  return forest;
}

}  // namespace keel::io::detail::gltf
