// Converts the file's limits and drives to Keel's kinds of joint.
#include "keel/limits.hpp"
#include "modules/io/gltf/rigid_bodies.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>

namespace keel::io::detail::gltf {
namespace {

using Axes = std::bitset<3>;

Axes axesOf(Value list) {
  Axes axes;
  for (const Value axis : list.elements()) axes.set(axis.index(3, "axes").value_or(0));
  if (axes.none()) list.mustBe("an array of one to three axes");
  return axes;
}

// Merges two limits on the same quantity. Two hard limits become their intersection.
void merge(Limits& range, bool rangeIsSoft, Limits limits, std::optional<Softness> softness,
           Notes& notes) {
  const Limits both{std::max(range.min, limits.min), std::min(range.max, limits.max)};
  if (!rangeIsSoft && !softness && both.min <= both.max) {
    range = both;
  } else {
    note(notes, "its joint limits the same thing twice, and the second limit is dropped");
  }
}

void limitAxis(JointAxis& axis, Limits limits, std::optional<Softness> softness, Notes& notes) {
  if (axis.limits) return merge(*axis.limits, axis.softness.has_value(), limits, softness, notes);
  axis.limits = limits;
  axis.softness = softness;
}

void limitRadius(std::optional<RadialLimit>& radial, const RadialLimit& limit, Notes& notes) {
  if (!radial) {
    radial = limit;
  } else if (radial->axis == limit.axis) {
    merge(radial->limits, radial->softness.has_value(), limit.limits, limit.softness, notes);
  } else {
    note(notes, "its joint limits two different groups of axes, and the second limit is dropped");
  }
}

void readLimit(Value json, GeneralJoint& joint, Notes& notes) {
  noteUnknownKeys(json, "joint limit",
                  {"linearAxes", "angularAxes", "min", "max", "stiffness", "damping"}, notes);
  const bool linear = static_cast<bool>(json["linearAxes"]);
  if (linear == static_cast<bool>(json["angularAxes"]))
    return json.refuse(R"(must have exactly one of "linearAxes" and "angularAxes")");
  const Axes axes = axesOf(json[linear ? "linearAxes" : "angularAxes"]);
  // JSON has no infinity, so some exporters write the largest float.
  Limits limits{json["min"].number().value_or(-kInfinity),
                json["max"].number().value_or(kInfinity)};
  if (limits.min < -keel::limits::kMaxSize) limits.min = -kInfinity;
  if (limits.max > keel::limits::kMaxSize) limits.max = kInfinity;
  if (limits.min > limits.max) return json["min"].mustBe("at most the limit's max");
  if (axes.count() > 1 && limits.max < 0) return json["max"].mustBe("0 or more, on several axes");
  if (limits == Limits{-kInfinity, kInfinity}) return;

  std::optional<Softness> softness;
  const float damping = json["damping"].nonNegative().value_or(0);
  if (const auto stiffness = json["stiffness"].nonNegative()) softness = {*stiffness, damping};

  // A maximum distance or angle of 0 is the same as locking each of the axes.
  if (axes.count() == 1 || (limits.max == 0 && !softness)) {
    for (std::size_t at = 0; at < 3; ++at) {
      if (!axes[at]) continue;
      limitAxis((linear ? joint.linear : joint.angular)[at], axes.count() == 1 ? limits : Limits{},
                softness, notes);
    }
    return;
  }
  RadialLimit radial{.limits = {std::max(limits.min, 0.0F), limits.max}, .softness = softness};
  if (!linear) radial.limits = {std::min(radial.limits.min, kPi), std::min(limits.max, kPi)};
  for (std::size_t at = 0; at < 3; ++at) {
    if (!axes[at]) radial.axis = static_cast<Axis>(at);
  }
  limitRadius(linear ? joint.distance : joint.swing, radial, notes);
}

void readDrive(Value json, GeneralJoint& joint, Notes& notes) {
  noteUnknownKeys(json, "joint drive",
                  {"type", "mode", "axis", "maxForce", "positionTarget", "velocityTarget",
                   "stiffness", "damping"},
                  notes);
  const bool linear = json.required("type").choice({"linear", "angular"}) == 0U;
  const std::size_t at = json.required("axis").index(3, "axes").value_or(0);
  const Drive drive{.targetPosition = json["positionTarget"].number().value_or(0),
                    .targetVelocity = json["velocityTarget"].number().value_or(0),
                    .stiffness = json["stiffness"].nonNegative().value_or(0),
                    .damping = json["damping"].nonNegative().value_or(0),
                    .maxEffort = json["maxForce"].nonNegative().value_or(kInfinity),
                    .mode = json.required("mode").choice({"force", "acceleration"}) == 0U
                                ? DriveMode::Force
                                : DriveMode::Acceleration};
  if (drive.stiffness == 0 && drive.damping == 0) return;
  std::optional<Drive>& kept = (linear ? joint.linear : joint.angular)[at].drive;
  if (kept) return note(notes, "its joint drives one axis twice, and the second drive is dropped");
  kept = drive;
}

// A general joint's twist is within half a turn either way.
void confineTwists(GeneralJoint& joint, Notes& notes) {
  for (JointAxis& axis : joint.angular) {
    if (!axis.limits) continue;
    const Limits within{std::clamp(axis.limits->min, -kPi, kPi),
                        std::clamp(axis.limits->max, -kPi, kPi)};
    if (within == Limits{-kPi, kPi}) {
      axis = {.drive = axis.drive};
      continue;
    }
    const auto changed = [](float given, float kept) {
      return std::isfinite(given) && std::abs(given - kept) > 1e-3F;
    };
    if (changed(axis.limits->min, within.min) || changed(axis.limits->max, within.max))
      note(notes, "its joint has an angular limit past half a turn, which is brought back to that");
    axis.limits = within;
  }
}

Noted<JointShape> readJoint(Value json) {
  Noted<JointShape> read;
  noteUnknownKeys(json, "joint", {"limits", "drives"}, read.notes);
  GeneralJoint joint;
  for (const Value limit : json["limits"].elements()) readLimit(limit, joint, read.notes);
  for (const Value drive : json["drives"].elements()) readDrive(drive, joint, read.notes);

  // A hinge counts whole turns, so it takes any limits.
  read.value = simplest(joint);
  if (read.value.kind.type() == JointType::Hinge) return read;
  confineTwists(joint, read.notes);
  read.value = simplest(joint);
  return read;
}

}  // namespace

std::vector<Noted<JointShape>> readJoints(Value extension) {
  std::vector<Noted<JointShape>> joints;
  for (const Value json : extension["physicsJoints"].elements()) joints.push_back(readJoint(json));
  return joints;
}

}  // namespace keel::io::detail::gltf
