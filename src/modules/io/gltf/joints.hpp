// The file's limits and drives, as Keel's kinds of joint.
#pragma once

#include <vector>

#include "keel/joint_desc.hpp"
#include "modules/io/gltf/notes.hpp"

namespace keel::io::detail::gltf {

struct JointShape {
  JointKind kind{};
  Vec3 shift{};  ///< Of the first frame, along its own axes, to where the linear locks hold it.
};

/// `extension` is the top-level one.
std::vector<Noted<JointShape>> readJoints(Value extension);

/// The plainest kind that does exactly the same.
JointShape simplest(GeneralJoint joint);

}  // namespace keel::io::detail::gltf
