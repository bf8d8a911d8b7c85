// Converts the file's limits and drives to Keel's kinds of joint.
#pragma once

#include <vector>

#include "keel/joint_desc.hpp"
#include "modules/io/gltf/notes.hpp"

namespace keel::io::detail::gltf {

struct JointShape {
  JointKind kind{};
  Vec3 shift{};  ///< Moves the first frame along its own axes, to where the linear locks hold it.
};

/// Reads the joint definitions from the file's top-level physics `extension`.
std::vector<Noted<JointShape>> readJoints(Value extension);

/// Returns the simplest kind of joint that behaves exactly like `joint`.
JointShape simplest(GeneralJoint joint);

}  // namespace keel::io::detail::gltf
