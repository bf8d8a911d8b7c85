// Builds a scene from a glTF file's nodes.
//
// Each node with motion is a body, and takes the colliders below it. Any other node with a collider
// or a trigger is a static body of its own. Bodies are in the order of their nodes.
#include "modules/io/gltf/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "modules/io/gltf/geometry.hpp"
#include "modules/io/gltf/material_list.hpp"
#include "modules/io/gltf/rigid_bodies.hpp"
#include "modules/io/unique_names.hpp"
#include "modules/io/wording.hpp"

namespace keel::io::detail::gltf {
namespace {

class Importer {
 public:
  Importer(Source& source, const tinygltf::Model* model, const GltfOptions& options)
      : source_(source),
        forest_(readForest(source, options.scene)),
        geometries_(source, model, forest_),
        roles_(forest_.nodes.size()),
        materials_(Value(source)),
        keepsDynamicMeshes_(options.keepDynamicMeshes) {
    const Value extension = Value(source)["extensions"][kPhysics];
    noteUnknownKeys(extension, kPhysics, {"physicsMaterials", "collisionFilters", "physicsJoints"},
                    fileNotes_);
    filters_ = readFilters(source, extension, out_.systems);
    joints_ = readJoints(extension);
    withLevelMeshes_ = options.levelMeshes == LevelMeshes::All ||
                       (options.levelMeshes == LevelMeshes::IfNoPhysics &&
                        std::ranges::none_of(forest_.nodes, [](const Node& node) {
                          return static_cast<bool>(node.physics);
                        }));
  }

  Gltf run() && {
    out_.scene.options.dimension = Dimension::Three;
    out_.nodes.resize(forest_.nodes.size());
    for (const std::size_t at : forest_.parentsFirst) assignRole(at);
    forEachNode(&Importer::claimJointEnds);
    forEachNode(&Importer::addBody);
    for (const std::size_t at : forest_.parentsFirst) attach(at);
    forEachNode(&Importer::checkCompoundTrigger);
    forEachNode(&Importer::addColliders);
    forEachNode(&Importer::completeMass);
    materials_.finish(out_.scene);
    addJoints();
    listWarnings();
    return std::move(out_);
  }

 private:
  struct Role {
    std::optional<std::size_t> owner;  // The node whose body this node moves with.
    bool moving{};                     // The owner has motion.
    bool carried{};   // An animation moves this node relative to that body, or else to the world.
    bool physical{};  // This node or an ancestor has a collider, trigger or motion.
    bool levelMesh{};
    std::optional<std::size_t> triggerFilter{};  // The filter of its compound trigger.
    Notes notes{};
  };

  void forEachNode(void (Importer::*visit)(std::size_t)) {
    for (std::size_t at = 0; at < roles_.size() && !source_.failed(); ++at) {
      if (forest_.nodes[at].inScene) (this->*visit)(at);
    }
  }

  template <class T>
  const T& use(const Noted<T>& shared, std::size_t node) {
    for (const std::string& text : shared.notes) note(roles_[node].notes, text);
    return shared.value;
  }

  SceneBody& bodyOf(std::size_t node) {
    return out_.scene.bodies[out_.nodes[node].body.value_or(0)];
  }

  std::string nameOf(std::size_t node) const {
    return out_.nodes[node].name.empty() ? fmt::format("node {}", node)
                                         : shortened(out_.nodes[node].name);
  }

  void assignRole(std::size_t at) {
    const Node& node = forest_.nodes[at];
    out_.nodes[at].name = node.json["name"].text();
    if (!node.inScene) return;
    Role& role = roles_[at];
    if (node.parent) {
      const Role& above = roles_[*node.parent];
      role = {above.owner, above.moving, above.carried, above.physical};
    }
    noteUnknownKeys(node.physics, "physics", {"motion", "collider", "trigger", "joint"},
                    role.notes);
    role.carried = role.carried || node.animated;
    if (node.physicsAnimated) note(role.notes, "an animation of its physics is not played");

    const bool hasMotion = static_cast<bool>(node.physics["motion"]);
    const bool hasShape = node.physics["collider"] || node.physics["trigger"];
    role.physical = role.physical || hasMotion || hasShape;
    role.levelMesh = withLevelMeshes_ && !role.physical && node.json["mesh"];
    if (hasMotion || (!role.moving && (hasShape || role.levelMesh))) role.owner = at;
    if (hasMotion) {
      role.moving = true;
      role.carried = false;
    }
  }

  // Keel measures a joint from its first body, so an end on the world gets a body of its own, as
  // does an animated end.
  void claimJointEnds(std::size_t at) {
    const std::optional<std::size_t> other = otherEnd(at);
    if (!other) return;
    for (const std::size_t end : {at, *other}) {
      Role& role = roles_[end];
      if (!role.moving && (!role.owner || role.carried)) role.owner = end;
      if (role.moving && role.carried)
        note(role.notes,
             "it is animated within its body, and its end of a joint stays as it starts");
    }
  }

  // Returns the node at the other end of this node's joint, or nothing if there is no joint or it
  // could have no effect.
  std::optional<std::size_t> otherEnd(std::size_t at) {
    const Value joint = forest_.nodes[at].physics["joint"];
    const auto other = joint.required("connectedNode").index(roles_.size(), "nodes");
    if (!other) return std::nullopt;
    const Role& a = roles_[at];
    const Role& b = roles_[*other];
    const char* fault = !forest_.nodes[*other].inScene ? "leads to a node outside the scene"
                        : !a.moving && !b.moving       ? "has no motion at either end"
                        : a.owner == b.owner           ? "has both ends on one body"
                                                       : nullptr;
    if (fault == nullptr) return other;
    note(roles_[at].notes, fmt::format("its joint {}, and is dropped", fault));
    return std::nullopt;
  }

  void addBody(std::size_t at) {
    const Node& node = forest_.nodes[at];
    Role& role = roles_[at];
    if (role.owner != at) return;
    out_.nodes[at].body = out_.scene.bodies.size();
    BodyDesc& body = out_.scene.bodies.emplace_back().desc;
    body = {.name = nameOf(at),
            .position = node.world.pose.position,
            .rotation = node.world.pose.rotation,
            .enabled = !node.world.hasZeroScale(),
            .userData = at};
    if (role.moving) readMotion(node.physics["motion"], node, body, role.notes);
    if (role.moving ? node.animated : role.carried) {
      body.type = BodyType::KinematicPosition;
      note(role.notes,
           "it is animated, so its body is kinematic, and stands still until it is "
           "given targets");
    }
  }

  void attach(std::size_t at) {
    const Placement& world = forest_.nodes[at].world;
    if (!forest_.nodes[at].inScene) return;
    GltfNode& node = out_.nodes[at];
    node.scale = world.scale();
    const std::optional<std::size_t> owner = roles_[at].owner;
    if (owner == at) return;
    node.offset = owner ? inverse(forest_.nodes[*owner].world.pose) * world.pose : world.pose;
    node.offset.rotation = normalized(node.offset.rotation);
    if (owner) node.body = out_.nodes[*owner].body;
  }

  std::optional<std::size_t> filterOf(Value part) const {
    return part["collisionFilter"].index(filters_.size(), "collisionFilters");
  }

  void checkCompoundTrigger(std::size_t at) {
    const Value trigger = forest_.nodes[at].physics["trigger"];
    if (!trigger["nodes"]) return;
    if (trigger["geometry"]) trigger.refuse(R"(has both "geometry" and "nodes"; it must have one)");
    for (const Value listed : trigger["nodes"].elements()) {
      const std::optional<std::size_t> part = listed.index(roles_.size(), "nodes");
      if (!part) return;
      if (!source_.spend(forest_.nodes[*part].json.json().contents.span)) return;
      if (!forest_.nodes[*part].physics["trigger"]) listed.mustBe("a node that has a trigger");
      roles_[*part].triggerFilter = filterOf(trigger);
    }
    note(roles_[at].notes, "its compound trigger is imported as one sensor for each of its parts");
  }

  // What every copy of a node's collider has in common.
  struct Look {
    std::optional<std::size_t> filter{}, material{};
    bool sensor{};
  };

  // Adds a collider for each copy of the geometry, or with none of the render mesh. Returns the
  // first.
  std::optional<std::size_t> addCopies(std::size_t at, std::optional<Value> geometry,
                                       const Look& look) {
    Role& role = roles_[at];
    const Node& node = forest_.nodes[at];
    const MeshUse dynamicUse = keepsDynamicMeshes_ ? MeshUse::ToDecompose : MeshUse::HullOfDynamic;
    const MeshUse meshUse =
        bodyOf(at).desc.type == BodyType::Dynamic ? dynamicUse : MeshUse::Surface;
    const Filter filter = look.filter ? use(filters_[*look.filter], at) : Filter{};
    std::vector<SceneCollider>& colliders = bodyOf(at).colliders;
    const std::size_t first = colliders.size();
    for (const Placement& copy : geometries_.copiesOf(at, geometry)) {
      const bool isNode = copy.map().axes == Affine{}.axes && copy.pose.position == Vec3{};
      const Placement placed = isNode ? node.world : node.world * copy;
      Geometry found = geometry ? geometries_.of(at, *geometry, placed, meshUse, role.notes)
                                : geometries_.drawnBy(at, placed, role.notes);
      ColliderDesc& desc = found.desc;
      if (desc.shape.type() == ShapeType::Empty) continue;
      if (role.moving && role.carried)
        note(role.notes, "it is animated within its body, and its collider stays as it starts");
      if (!isNode) desc.offset = inverse(node.world.pose) * placed.pose * desc.offset;
      desc.offset = out_.nodes[at].offset * desc.offset;
      desc.sensor = look.sensor;
      desc.filter = filter;
      desc.userData = at;
      colliders.push_back({desc});
      if (!look.sensor)
        materials_.assign(out_.scene, out_.nodes[at].body.value_or(0), look.material,
                          found.materials, role.notes);
    }
    return colliders.size() > first ? std::optional(first) : std::nullopt;
  }

  std::optional<std::size_t> addPart(std::size_t at, Value part, Look look) {
    const Value geometry = part.required("geometry");
    noteUnknownKeys(geometry, "geometry", {"shape", "node", "mesh", "convexHull"},
                    roles_[at].notes);
    if (const auto own = filterOf(part)) look.filter = own;
    return addCopies(at, geometry, look);
  }

  void addColliders(std::size_t at) {
    Role& role = roles_[at];
    GltfNode& node = out_.nodes[at];
    if (role.levelMesh) node.collider = addCopies(at, std::nullopt, {});
    if (const Value part = forest_.nodes[at].physics["collider"]) {
      noteUnknownKeys(part, "collider", {"geometry", "physicsMaterial", "collisionFilter"},
                      role.notes);
      node.collider = addPart(at, part,
                              {.material = part["physicsMaterial"].index(materials_.physicsCount(),
                                                                         "physicsMaterials")});
    }
    const Value part = forest_.nodes[at].physics["trigger"];
    noteUnknownKeys(part, "trigger", {"geometry", "nodes", "collisionFilter"}, role.notes);
    if (part && !part["nodes"])
      node.trigger = addPart(at, part, {.filter = role.triggerFilter, .sensor = true});
  }

  void completeMass(std::size_t at) {
    if (roles_[at].owner != at) return;
    SceneBody& body = bodyOf(at);
    if (body.desc.type != BodyType::Dynamic || body.desc.mass ||
        std::ranges::any_of(body.colliders, [](const auto& one) { return !one.desc.sensor; })) {
      return;
    }
    body.desc.mass = 1.0F;
    note(roles_[at].notes, "it has no mass and no collider to derive one from, and is given 1 kg");
  }

  void addJoint(std::size_t at) {
    const Value json = forest_.nodes[at].physics["joint"];
    noteUnknownKeys(json, "joint", {"connectedNode", "joint", "enableCollision"}, roles_[at].notes);
    const auto index = json.required("joint").index(joints_.size(), "physicsJoints");
    const std::optional<std::size_t> other = otherEnd(at);
    if (!index || !other) return;

    const JointShape& shape = use(joints_[*index], at);
    const auto refer = [this](std::size_t end) {
      if (forest_.nodes[end].world.signs() != Vec3{1, 1, 1})
        note(roles_[end].notes, "it is a mirrored end of a joint, whose axes are not mirrored");
      return bodyNames_.referTo(out_.nodes[end].body.value_or(0), roles_[end].owner.value_or(end));
    };
    out_.nodes[at].joint = out_.scene.joints.size();
    out_.scene.joints.push_back({{.name = nameOf(at),
                                  .kind = shape.kind,
                                  .frames = JointFrames{out_.nodes[at].offset * Pose{shape.shift},
                                                        out_.nodes[*other].offset},
                                  .collide = json["enableCollision"].flag().value_or(false),
                                  .userData = at},
                                 refer(at),
                                 refer(*other)});
  }

  void addJoints() {
    if (joints_.empty() && std::ranges::none_of(forest_.nodes, [](const Node& node) {
          return static_cast<bool>(node.physics["joint"]);
        })) {
      return;
    }
    for (std::size_t at = 0; at < out_.scene.bodies.size(); ++at)
      bodyNames_.add(at, out_.scene.bodies[at].desc.name);
    forEachNode(&Importer::addJoint);
  }

  void listWarnings() {
    for (const std::string& text : fileNotes_) out_.warnings.push_back({{}, "the file: " + text});
    for (std::size_t at = 0; at < roles_.size(); ++at) {
      const std::string& name = out_.nodes[at].name;
      for (const std::string& text : roles_[at].notes) {
        out_.warnings.push_back({at, fmt::format("node {}{}{}: {}", at, name.empty() ? "" : " ",
                                                 name.empty() ? "" : quote(name), text)});
      }
    }
  }

  Source& source_;
  Forest forest_;
  Geometries geometries_;
  std::vector<Role> roles_;
  MaterialList materials_;
  bool keepsDynamicMeshes_;
  std::vector<Noted<Filter>> filters_;
  std::vector<Noted<JointShape>> joints_;
  UniqueNames<std::size_t> bodyNames_{"body"};
  bool withLevelMeshes_{};
  Notes fileNotes_;
  Gltf out_;
};

}  // namespace

Gltf importNodes(Source& source, const tinygltf::Model* model, const GltfOptions& options) {
  return Importer(source, model, options).run();
}

}  // namespace keel::io::detail::gltf
