#include "plot.hpp"

#include <limits>
#include <utility>

namespace keel::detail::panel {
namespace {

// Twenty minutes at 60 steps a second. Past that, the older half is thinned out.
constexpr std::size_t kMaxPlotSamples = 72'000;

float& valueOf(Plot::Sample& sample, Quantity quantity) {
  return sample.values[static_cast<std::size_t>(quantity)];
}

Plot::Sample sampleOf(std::uint64_t step, const std::optional<SavedMotion>& motion,
                      std::optional<float> jointPosition) {
  Plot::Sample sample{step};
  sample.values.fill(std::numeric_limits<float>::quiet_NaN());
  if (jointPosition) valueOf(sample, Quantity::JointPosition) = *jointPosition;
  if (!motion) return sample;
  const Vec3 at = motion->pose.position;
  const Vec3 velocity = motion->linearVelocity;
  float* next = &valueOf(sample, Quantity::Speed);
  for (const float value : {length(velocity), at.x, at.y, at.z, velocity.x, velocity.y, velocity.z,
                            length(motion->angularVelocity)})
    *next++ = value;
  return sample;
}

}  // namespace

std::vector<Quantity> quantitiesOf(PhysicsWorld& world, PanelSelection object) {
  using enum Quantity;
  if (object.joint) {
    const bool hasLoads = world.capabilities().features.contains(Feature::JointReactions);
    return hasLoads ? std::vector{JointPosition, Force, Torque} : std::vector{JointPosition};
  }
  if (!object.body) return {};
  std::vector all{Speed, X, Y, Z, VelocityX, VelocityY, VelocityZ, Spin};
  if (world.options().dimension == Dimension::Two)
    std::erase_if(all, [](Quantity each) { return each == Z || each == VelocityZ; });
  if (world.vehicle(object.body).valid()) all.push_back(Rpm);
  return all;
}

void Plot::follow(PanelSelection object, const Timeline& timeline) {
  if (std::exchange(object_, object) == object) return;
  samples_.clear();
  if (!object.body && !object.joint) return;
  timeline.forEach([&](const Snapshot& snapshot) {
    samples_.push_back(sampleOf(snapshot.stepCount(), snapshot.motionOf(object.body),
                                snapshot.positionOf(object.joint)));
  });
}

void Plot::noteStep(PhysicsWorld& world) {
  while (!samples_.empty() && samples_.back().step >= world.stepCount()) samples_.pop_back();
  if (const RigidBody body = world.body(object_.body); body.valid()) {
    const SavedMotion motion{body.pose(), body.linearVelocity(), body.angularVelocity()};
    samples_.push_back(sampleOf(world.stepCount(), motion, {}));
    if (const Vehicle vehicle = world.vehicle(body); vehicle.valid())
      valueOf(samples_.back(), Quantity::Rpm) = vehicle.rpm();
  }
  if (const Joint joint = world.joint(object_.joint); joint.valid()) {
    samples_.push_back(sampleOf(world.stepCount(), {}, joint.position()));
    if (world.capabilities().features.contains(Feature::JointReactions)) {
      valueOf(samples_.back(), Quantity::Force) = length(joint.reaction().force);
      valueOf(samples_.back(), Quantity::Torque) = length(joint.reaction().torque);
    }
  }
  if (samples_.size() <= kMaxPlotSamples) return;
  std::deque<Sample> thinned;
  for (std::size_t at = 0; at < samples_.size(); at += at < kMaxPlotSamples / 2 ? 2U : 1U)
    thinned.push_back(samples_[at]);
  samples_ = std::move(thinned);
}

}  // namespace keel::detail::panel
