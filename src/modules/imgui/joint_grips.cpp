// The grips of a joint's two anchors, its limits and its lengths.
#include <cmath>

#include "decimals.hpp"
#include "extents.hpp"
#include "grips.hpp"
#include "math/up.hpp"

namespace keel::detail::panel {
namespace {

constexpr Color kAnchorColor = DebugPalette{}.joint;
constexpr Color kLimitColor = DebugPalette{}.jointLimit;

// Where a grip's value is measured: from `start` along `axis`, or from `arm` about it.
struct Scale {
  Grip::Motion motion{};
  Vec3 start, axis, arm{};
};

class JointGrips {
 public:
  JointGrips(const GripScene& scene, const JointDesc& desc, std::vector<Grip>& grips)
      : scene_(scene),
        key_(scene.keys.front().joint),
        desc_(desc),
        ends_(worldFramesOf(scene.stage.world, desc)),
        base_(desc.bodyB ? ends_.onA : ends_.onB),
        grips_(grips) {}

  // Two anchors that are together are moved as one, by the move tool.
  void addAnchors() {
    const float apart = length(ends_.onB.position - ends_.onA.position);
    if (apart < scene_.reachAt(base_.position) / 4) return;
    addAnchor("anchor A", &JointFrames::onA, &JointDesc::bodyA);
    addAnchor("anchor B", &JointFrames::onB, &JointDesc::bodyB);
  }

  void add(const auto& /*kind*/) {}

  void add(const HingeJoint& hinge) {
    const Vec3 axis = normalized(hinge.axis);
    const Quat aligned = scene_.planar ? Quat{} : shortestTurn(kAxes[2], axis, kAxes[0]);
    addLimits<HingeJoint>(about(axis, aligned * kAxes[0]), [](auto& kind) { return &kind.limits; });
  }

  void add(const SliderJoint& slider) {
    addLimits<SliderJoint>(along(slider.axis), [](auto& kind) { return &kind.limits; });
  }

  void add(const WheelJoint& wheel) {
    addLimits<WheelJoint>(along(wheel.axis), [](auto& kind) { return &kind.limits; });
  }

  void add(const DistanceJoint& /*rod*/) {
    addLimits<DistanceJoint>(between(), [](auto& kind) { return &kind.limits; }, {0, kInfinity});
  }

  void add(const RopeJoint& /*rope*/) {
    addValue<RopeJoint>("maxLength", between(), [](auto& kind) { return &kind.maxLength; },
                        {scene_.stage.world.fromSiLength(0.01F), kInfinity});
  }

  void add(const SpringJoint& /*spring*/) {
    addValue<SpringJoint>("restLength", between(), [](auto& kind) { return &kind.restLength; },
                          {0, kInfinity});
  }

  void add(const SphericalJoint& ball) {
    const Quat aligned = shortestTurn(kAxes[0], normalized(ball.axis), kAxes[2]);
    addLimits<SphericalJoint>(about(aligned * kAxes[0], aligned * kAxes[1]),
                              [](auto& kind) { return &kind.twist; }, {-kPi, kPi});
    if (!ball.coneHalfAngle) return;
    addValue<SphericalJoint>("cone", about(aligned * kAxes[2], aligned * kAxes[0] * 1.4F),
                             [](auto& kind) { return &*kind.coneHalfAngle; }, {0, kPi});
  }

  void add(const GeneralJoint& /*general*/) {
    for (std::size_t at = 0; at < kAxes.size(); ++at) {
      addLimits<GeneralJoint>(along(kAxes[at]),
                              [at](auto& kind) { return &kind.linear[at].limits; });
      addLimits<GeneralJoint>(about(kAxes[at], kAxes[(at + 1) % 3]),
                              [at](auto& kind) { return &kind.angular[at].limits; }, {-kPi, kPi});
    }
  }

  void add(const PulleyJoint& pulley) {
    for (const auto wheel : {&PulleyJoint::pulleyA, &PulleyJoint::pulleyB}) {
      Grip grip = scene_.freeGrip("pulley", pulley.*wheel, kAnchorColor);
      grip.plan = changing<PulleyJoint>([wheel](PulleyJoint& kind, const Amount& amount) {
        kind.*wheel = decimalSum(kind.*wheel, amount.shift);
      });
      grips_.push_back(std::move(grip));
    }
  }

 private:
  Scale along(Vec3 axis) const {
    return {Grip::Motion::Along, base_.position, base_.rotation * normalized(axis)};
  }

  Scale about(Vec3 axis, Vec3 arm) const {
    return {Grip::Motion::About, base_.position, base_.rotation * axis,
            base_.rotation * arm * (0.75F * scene_.reachAt(base_.position))};
  }

  // A length is drawn beside the line between the anchors, so that it does not cover one.
  Scale between() const {
    const Vec3 other = (desc_.bodyB ? ends_.onB : ends_.onA).position;
    const Vec3 axis = other != base_.position ? normalized(other - base_.position) : kAxes[0];
    const Vec3 sight =
        scene_.planar ? kAxes[2] : scene_.view.rayThrough(scene_.view.center()).direction;
    const Vec3 beside = normalized(cross(axis, sight)) * (scene_.reachAt(other) / 4);
    return {Grip::Motion::Along, base_.position + beside, axis};
  }

  template <class Kind, class F>
  decltype(Grip::plan) changing(F change) const {
    return [key = key_, change](const Stage& stage, Plan& plan) {
      plan.set(stage, key, &JointDesc::kind,
               [change](const JointDesc& start, const Amount& amount) {
                 if (start.kind.as<Kind>() == nullptr) return start.kind;
                 Kind kind = *start.kind.as<Kind>();
                 change(kind, amount);
                 return JointKind(kind);
               });
    };
  }

  // `find` returns a pointer to the value within a kind, or null.
  template <class Kind, class F>
  void addValue(const char* label, const Scale& scale, F find, Limits range) {
    Kind held = *desc_.kind.as<Kind>();
    const float value = *find(held);
    if (!std::isfinite(value)) return;
    const bool turns = scale.motion == Grip::Motion::About;
    const Vec3 arm =
        turns ? Quat::fromAxisAngle(scale.axis, value) * scale.arm : scale.axis * value;
    grips_.push_back({label, scale.motion, Grip::Look::Square, scale.start, scale.start + arm,
                      scale.axis, kLimitColor, value, range.min, range.max,
                      changing<Kind>([find, value, range](Kind& kind, const Amount& amount) {
                        if (float* edited = find(kind))
                          *edited = std::clamp(decimalSum(value, amount.by), range.min, range.max);
                      })});
  }

  // `find` returns a pointer to optional limits. Neither limit can be dragged past the other.
  template <class Kind, class F>
  void addLimits(const Scale& scale, F find, Limits range = {-kInfinity, kInfinity}) {
    const std::optional<Limits> limits = *find(*desc_.kind.as<Kind>());
    if (!limits) return;
    const auto end = [find](float Limits::*member) {
      return [find, member](Kind& kind) { return *find(kind) ? &(**find(kind).*member) : nullptr; };
    };
    addValue<Kind>("upper limit", scale, end(&Limits::max), {limits->min, range.max});
    addValue<Kind>("lower limit", scale, end(&Limits::min), {range.min, limits->max});
  }

  void addAnchor(const char* label, Pose JointFrames::*end, BodyRef JointDesc::*body) {
    Grip grip = scene_.freeGrip(label, (ends_.*end).position, kAnchorColor);
    const Quat turn =
        desc_.*body ? normalized(scene_.stage.world.body(desc_.*body).rotation()) : Quat{};
    grip.plan = [key = key_, end, turn](const Stage& stage, Plan& plan) {
      plan.set(stage, key, &JointDesc::frames, [=](const JointDesc& start, const Amount& amount) {
        JointFrames frames = *start.frames;
        (frames.*end).position = decimalSum((frames.*end).position, inverse(turn) * amount.shift);
        return frames;
      });
    };
    grips_.push_back(std::move(grip));
  }

  const GripScene& scene_;
  JointId key_;
  const JointDesc& desc_;
  JointFrames ends_;
  Pose base_;  // The frame that the joint's position is measured in.
  std::vector<Grip>& grips_;
};

}  // namespace

void addJointGrips(const GripScene& scene, std::vector<Grip>& grips) {
  const Joint joint = scene.stage.find<JointDesc>(scene.keys.front().joint);
  if (!joint.valid()) return;
  const JointDesc desc = joint.desc();
  JointGrips made(scene, desc, grips);
  made.addAnchors();
  visitHeld(desc.kind, [&made](const auto& kind) { made.add(kind); });
}

}  // namespace keel::detail::panel
