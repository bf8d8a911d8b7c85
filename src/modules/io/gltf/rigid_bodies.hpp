// The readers of KHR_physics_rigid_bodies: motions, materials, filters and joints.
#pragma once

#include <vector>

#include "keel/body_desc.hpp"
#include "keel/io/gltf.hpp"
#include "keel/joint_desc.hpp"
#include "modules/io/gltf/nodes.hpp"
#include "modules/io/gltf/notes.hpp"

namespace keel::io::detail::gltf {

/// Sets the type, mass and motion of a body that stands at the node's pose.
void readMotion(Value motion, const Node& node, BodyDesc& body, Notes& notes);

/// Reads the materials from the file's top-level physics `extension`. Names are as the file gives
/// them.
std::vector<Noted<MaterialDesc>> readMaterials(Value extension);

/// Reads the collision filters. Each system gets a bit of its own, and bit 0 is for the colliders
/// that are in none.
std::vector<Noted<Filter>> readFilters(Source& source, Value extension,
                                       std::vector<GltfSystem>& systems);

struct JointShape {
  JointKind kind{};
  Vec3 shift{};  ///< Moves the first frame along its own axes, to where the linear locks hold it.
};

/// Reads the joint definitions from the file's top-level physics `extension`.
std::vector<Noted<JointShape>> readJoints(Value extension);

/// Returns the simplest kind of joint that behaves exactly like `joint`.
JointShape simplest(GeneralJoint joint);

}  // namespace keel::io::detail::gltf
