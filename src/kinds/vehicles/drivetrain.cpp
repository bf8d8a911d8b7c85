// The engine turns with the driven wheels, apart from a clutch that slips below a launching speed.
#include "kinds/vehicles/drivetrain.hpp"

#include <algorithm>
#include <cmath>

namespace keel::detail {
namespace {

constexpr float kRpmPerRadian = 60 / (2 * kPi);

class Drivetrain {
 public:
  explicit Drivetrain(const VehicleStep& step)
      : step_(step),
        spec_(step.spec),
        engine_(step.spec.desc.engine),
        motion_(step.motion),
        throttle_(step.motion.input.throttle),
        // For a car, this is a quarter of a metre a second.
        crawl_(0.15F * std::sqrt(step.designGravity * step.spec.wheels.front().radius)) {}

  Demand run() {
    Demand demand{.brake = motion_.input.brake};
    const bool automatic = !motion_.input.gear;
    const bool opposes = automatic
                             ? throttle_ * motion_.speed < 0 && std::abs(motion_.speed) > 2 * crawl_
                             : throttle_ < 0;
    if (opposes) demand.brake = std::max(demand.brake, std::abs(std::exchange(throttle_, 0.0F)));

    shiftTo(spec_.driveRadius == 0 ? 0 : automatic ? automaticGear() : *motion_.input.gear);
    throttle_ = std::abs(throttle_);
    demand.holds = holds();
    const float free = engine_.idleRpm + throttle_ * (engine_.maxRpm - engine_.idleRpm);
    if (motion_.gear == 0) {
      followRpm(free);
    } else {
      drive(demand, free);
    }
    return demand;
  }

 private:
  float ratioOf(int gear) const {
    return spec_.finalDrive * (gear < 0 ? -spec_.desc.gearbox.reverseRatio
                                        : spec_.ratios[static_cast<std::size_t>(gear - 1)]);
  }

  // Gears follow the speed over the ground, so that spinning wheels do not change them.
  int automaticGear() const {
    constexpr float kLightShift = 0.5F;
    constexpr float kHardShift = 0.88F;
    constexpr float kMargin = 0.8F;
    if (throttle_ < 0 || (throttle_ == 0 && motion_.gear < 0 && motion_.speed < crawl_)) return -1;
    const float top = engine_.maxRpm * (kLightShift + (kHardShift - kLightShift) * throttle_);
    const auto rpmIn = [this](int gear) {
      return motion_.speed / spec_.driveRadius * ratioOf(gear) * kRpmPerRadian;
    };
    int gear = std::max(motion_.gear, 1);
    if (motion_.shiftSeconds > 0) return gear;
    while (gear < static_cast<int>(spec_.ratios.size()) && rpmIn(gear) > top) ++gear;
    while (gear > 1 && rpmIn(gear - 1) < kMargin * top) --gear;
    return gear;
  }

  void shiftTo(int gear) {
    const bool interrupts = gear != motion_.gear && gear > 0 && motion_.gear > 0 && !motion_.fresh;
    motion_.shiftSeconds = interrupts ? spec_.desc.gearbox.shiftSeconds
                                      : std::max(motion_.shiftSeconds - step_.dt, 0.0F);
    motion_.gear = gear;
  }

  // A vehicle that is dropped on a slope lands with some speed, but its wheels have not yet turned.
  bool holds() const {
    if (!spec_.desc.aids.autoHold || std::abs(motion_.speed) >= 8 * crawl_ ||
        (motion_.gear != 0 ? throttle_ > 0 : motion_.input.handbrake == 0))
      return false;

    // Tracks that run opposite ways are turning on the spot.
    float sum = 0;
    for (const WheelMotion& wheel : motion_.wheels) {
      if (!spec_.desc.tracked && std::abs(wheel.speed) >= crawl_) return false;
      sum += wheel.speed;
    }
    return std::abs(sum) < crawl_ * static_cast<float>(motion_.wheels.size());
  }

  float maxTorque() const {
    constexpr float kShareOfWeight = 0.9F;
    if (engine_.maxTorque) return *engine_.maxTorque * step_.world.si.torque;
    return kShareOfWeight * step_.chassis.mass->mass * step_.designGravity * spec_.driveRadius /
           ratioOf(1);
  }

  void drive(Demand& demand, float freeRpm) {
    constexpr float kLaunchShare = 0.35F;
    const float ratio = ratioOf(motion_.gear);
    float spin = 0;
    for (std::size_t index = 0; index < spec_.wheels.size(); ++index)
      spin +=
          spec_.wheels[index].driveShare * motion_.wheels[index].speed / spec_.wheels[index].radius;
    const float geared = spin * ratio * kRpmPerRadian;
    const float rpm =
        std::max(geared, engine_.idleRpm + kLaunchShare * (freeRpm - engine_.idleRpm));
    followRpm(rpm);
    if (motion_.shiftSeconds > 0) return;

    const float most = maxTorque() * ratio;
    const float revs =
        std::clamp((geared - engine_.idleRpm) / (engine_.maxRpm - engine_.idleRpm), 0.0F, 2.0F);
    demand.torque = most * throttle_ * valueOnCurve(spec_.torqueCurve, rpm / engine_.maxRpm);
    demand.drag = std::abs(most) * (1 - throttle_) * engine_.braking * revs;
    demand.headroom = (engine_.maxRpm - geared) / (std::abs(ratio) * kRpmPerRadian);
  }

  // The reported speed is smoothed, as a flywheel would, since it is there to be heard.
  void followRpm(float rpm) {
    constexpr float kSeconds = 0.05F;
    const float share = motion_.fresh ? 1 : step_.dt / (step_.dt + kSeconds);
    const float next = motion_.rpm + (rpm - motion_.rpm) * share;
    motion_.rpm = next < engine_.maxRpm ? std::max(next, 0.0F) : engine_.maxRpm;
  }

  const VehicleStep& step_;
  const VehicleSpec& spec_;
  const Engine& engine_;
  VehicleMotion& motion_;
  float throttle_, crawl_;
};

}  // namespace

Demand runDrivetrain(const VehicleStep& step) { return Drivetrain(step).run(); }

}  // namespace keel::detail
