#include "kinds/vehicles/traction.hpp"

#include <algorithm>
#include <cmath>

#include "kinds/vehicles/rider.hpp"
#include "kinds/vehicles/tire.hpp"

namespace keel::detail {
namespace {

// Passes go on until no rate changes by more than this, in metres a second. The last step's
// impulses are a good start, so two passes are usual.
constexpr float kSettledRate = 2e-4F;
constexpr int kMostTractionPasses = 16;

// Anti-lock brakes lock the wheel below this speed, to stop it.
constexpr float kLockingSpeed = 0.5F;

}  // namespace

void Traction::setImpulse(Direction& direction, float impulse) {
  const float added = impulse - std::exchange(direction.impulse, impulse);
  linear_ += direction.toLinear * added;
  angular_ += direction.toAngular * added;
  change_ = std::max(change_, std::abs(added) * direction.yield);
}

void Traction::solveSuspension(Contact& contact) {
  Direction& normal = contact.normal;
  if (normal.yield == 0) return;
  const float free = rateOf(normal) - normal.yield * normal.impulse;
  const float spring = contact.springStiffness * (contact.springTarget - free) /
                       (1 + contact.springStiffness * normal.yield);
  setImpulse(normal,
             std::max({0.0F, spring,
                       std::min((contact.stopTarget - free) / normal.yield, contact.mostStop)}));
}

// A wheel is far lighter than its chassis, so passes would take long to carry a brake's torque
// through it. Its shaft and its tyre are therefore solved together.
void Traction::solveTire(const VehicleStep& step, Contact& contact) {
  const WheelSpec& wheel = *contact.wheel;
  const DrivingAids& aids = step.spec.desc.aids;
  Shaft& shaft = shafts_[wheel.shaft];
  Direction& along = contact.along;
  Direction& across = contact.across;
  const bool touches = contact.ground != BodyId{};
  const float grip = touches ? contact.friction * contact.normal.impulse : 0;
  const float travel = touches ? rateOf(along) : step.motion.speed;
  const float before = touches ? along.impulse : 0;

  // These are what the speeds would be without the impulses that are being solved for.
  const float freeTread = shaft.speed - shaft.yield * (shaft.applied - before);
  const float freeTravel = travel - along.yield * before - contact.bias.along;
  const float sideways =
      grip > 0 ? grip * (contact.bias.across - rateOf(across) + across.yield * across.impulse) /
                     (contact.compliance.across + across.yield * grip)
               : 0;
  const auto tireAt = [&](float tread, float yield) {
    if (grip == 0) return TirePair{};
    return withinGrip(
        wheel, {grip * (tread - freeTravel) / (contact.compliance.along + yield * grip), sideways},
        grip);
  };

  // The aids hold the tread within this of `freeTravel`, which is where the tyre is at its peak.
  const float margin =
      along.yield * grip * wheel.forwardGrip.peak.y +
      bestSlip(wheel, contact.slip.across) * std::max(std::abs(travel), kLeastTravelSpeed);
  const bool limitsSpin = aids.tractionControl && trackDifference_ == 0;
  const bool limitsLock = aids.antiLock && std::abs(freeTravel) > kLockingSpeed + margin;
  const float slowest = limitsLock ? freeTravel - std::copysign(margin, freeTravel) : 0;

  // Returns the impulse of the drive and the brakes, given the tyre's at each speed of the tread.
  const auto appliedWith = [&](const auto& tire) {
    const auto toReach = [&](float tread) {
      return (tread - freeTread) * shaft.mass + tire(tread);
    };
    float applied = 0;
    if (shaft.drive > 0) {
      const float top = limitsSpin ? std::min(shaft.topSpeed, freeTravel + margin) : shaft.topSpeed;
      applied = std::clamp(toReach(top) + std::copysign(shaft.brake, top), 0.0F, shaft.drive);
    } else if (shaft.drive < 0) {
      const float top = limitsSpin ? std::max(shaft.topSpeed, freeTravel - margin) : shaft.topSpeed;
      applied = std::clamp(toReach(top) + std::copysign(shaft.brake, top), shaft.drive, 0.0F);
    }
    applied += std::clamp(toReach(slowest) - applied, slowest < 0 ? 0 : -shaft.brake,
                          slowest > 0 ? 0 : shaft.brake);
    return shaft.lock > 0
               ? applied + std::clamp(toReach(shaft.heldSpeed) - applied, -shaft.lock, shaft.lock)
               : applied;
  };
  const float guess = appliedWith([&](float tread) { return tireAt(tread, along.yield).along; });
  const TirePair impulse = tireAt(freeTread + shaft.yield * guess, along.yield + shaft.yield);
  shaft.applied = appliedWith([&impulse](float /*tread*/) { return impulse.along; });
  shaft.speed = freeTread + shaft.yield * (shaft.applied - impulse.along);
  if (!touches) return;

  setImpulse(along, impulse.along);
  setImpulse(across, impulse.across);
  const float rolled = rateOf(along);
  const float speed = std::max({std::abs(rolled), std::abs(shaft.speed), kLeastTravelSpeed});
  contact.slip = {(shaft.speed - rolled + contact.bias.along) / speed,
                  across.yield > 0 ? (contact.bias.across - rateOf(across)) / speed : 0};
  const TirePair secant = slipPerGrip(wheel, contact.slip);
  contact.compliance = {secant.along * speed, secant.across * speed};
}

void Traction::setCoupling(const Coupling& coupling, std::size_t index, float impulse) {
  const float half = (impulse - std::exchange(couplings_[index], impulse)) / 2;
  for (const std::size_t shaft : coupling.first)
    shafts_[shaft].speed += shafts_[shaft].yield * half;
  for (const std::size_t shaft : coupling.second)
    shafts_[shaft].speed -= shafts_[shaft].yield * half;
  change_ = std::max(change_, std::abs(half) * inverseMass_.x);
}

void Traction::solveCouplings(const VehicleStep& step) {
  for (std::size_t index = 0; index < couplings_.size(); ++index) {
    const Coupling& coupling = step.spec.couplings[index];
    float difference = 0;
    float yield = 0;
    float drive = 0;
    for (const auto& [side, sense] : {std::pair(coupling.first, 1.0F), {coupling.second, -1.0F}}) {
      const Shaft& a = shafts_[side[0]];
      const Shaft& b = shafts_[side[1]];
      difference += sense * (a.speed + b.speed) / 2;
      yield += &a == &b ? a.yield : (a.yield + b.yield) / 4;
      drive += &a == &b ? a.drive : a.drive + b.drive;
    }
    const float most = coupling.lock == 1 ? kInfinity : coupling.lock * std::abs(drive) / 2;
    setCoupling(
        coupling, index,
        std::clamp(couplings_[index] + (trackDifference_ - difference) / yield, -most, most));
  }
}

bool Traction::solve(const VehicleStep& step, std::span<const Footing> footings,
                     const Demand& demand) {
  const Vector<WheelMotion>& last = step.motion.wheels;
  predictChassis(step);
  contacts_.resize(footings.size());
  for (std::size_t index = 0; index < contacts_.size(); ++index)
    prepareContact(step, footings, index);
  prepareShafts(step, demand);
  trackDifference_ =
      step.spec.desc.tracked && !step.spec.couplings.empty() ? trackDifference(step) : 0;
  if (demand.holds && trackDifference_ != 0) {
    shafts_[0].heldSpeed = trackDifference_ / 2;
    shafts_[1].heldSpeed = -trackDifference_ / 2;
  }

  for (std::size_t index = 0; index < contacts_.size(); ++index) {
    Contact& contact = contacts_[index];
    if (!contact.ground) {
      contact = {contact.wheel};
      continue;
    }
    prepareTire(step, footings[index], index);
    setImpulse(contact.normal, last[index].load * step.dt);
    setImpulse(contact.along, last[index].force.along * step.dt);
    setImpulse(contact.across, last[index].force.across * step.dt);
    Shaft& shaft = shafts_[contact.wheel->shaft];
    shaft.speed -= shaft.yield * contact.along.impulse;
  }
  couplings_.assign(step.spec.couplings.size(), 0);
  for (std::size_t index = 0; index < couplings_.size() && !demand.holds; ++index)
    setCoupling(step.spec.couplings[index], index, last[index].coupling * step.dt);

  for (int pass = 0; pass < kMostTractionPasses && (pass < 2 || change_ > kSettledRate); ++pass) {
    change_ = 0;
    if (pass > 0) solveCouplings(step);
    for (Contact& contact : contacts_) {
      if (contact.ground) solveSuspension(contact);
    }
    for (Contact& contact : contacts_) solveTire(step, contact);
  }
  return store(step, footings);
}

bool Traction::store(const VehicleStep& step, std::span<const Footing> footings) {
  const float perSecond = 1 / step.dt;
  effort_ = {};
  float speed = 0;
  float touching = 0;
  float sum = 0;  // of all that could have overflowed
  for (std::size_t index = 0; index < contacts_.size(); ++index) {
    const Contact& contact = contacts_[index];
    const WheelSpec& wheel = *contact.wheel;
    const Footing& footing = footings[index];
    WheelMotion& motion = step.motion.wheels[index];
    const float tread = shafts_[wheel.shaft].speed;
    const float angle = motion.angle + tread / wheel.radius * step.dt;
    const float offset = contact.ground
                             ? footing.offset - rateOf(contact.normal) * step.dt / contact.cosine
                             : -kInfinity;
    motion = {.speed = tread,
              .angle = std::abs(angle) <= kPi ? angle : std::remainder(angle, 2 * kPi),
              .offset = std::clamp(offset, -wheel.travel, wheel.travel),
              .coupling = index < couplings_.size() ? couplings_[index] * perSecond : 0,
              .anchor = contact.normal.impulse > 0 ? motion.anchor : std::nullopt};
    sum += motion.speed + motion.angle + motion.offset + motion.coupling;
    if (!contact.ground || !(contact.normal.impulse > 0 || offset > -wheel.travel)) continue;

    motion.ground = footing.ground->id;
    motion.piece = step.world.dimension == Dimension::Two
                       ? authoredPiece(footing.ground->desc().shape, footing.ground->spec->shape,
                                       footing.piece)
                       : footing.piece;
    motion.normal = flatLinear(footing.normal, step.world.dimension);
    motion.onEdge = footing.onEdge;
    motion.load = contact.normal.impulse * perSecond;
    motion.force = {contact.along.impulse * perSecond, contact.across.impulse * perSecond};
    motion.slip = contact.slip;
    for (const Direction* way : {&contact.normal, &contact.along, &contact.across}) {
      effort_.force += way->linear * (way->impulse * perSecond);
      effort_.torque += way->angular * (way->impulse * perSecond);
    }
    speed += dot(linear_, contact.along.linear) - contact.along.ground;
    ++touching;
    sum += motion.slip.along + motion.slip.across;
  }
  step.motion.speed = touching > 0 ? speed / touching : dot(linear_, step.forward);

  // The rider makes up the roll that the wheels and the other forces leave wanting.
  riderTorque_ = {};
  if (rollResponse_ != Vec3{}) {
    const float wanting =
        dot(angular_ - freeAngular_, step.forward) * perSecond - dot(rollResponse_, effort_.torque);
    riderTorque_ = step.forward * (wanting / dot(rollResponse_, step.forward));
  }
  return std::isfinite(sum + step.motion.speed + length(effort_.force) +
                       length(effort_.torque + riderTorque_));
}

void Traction::appendLoads(Vector<WheelLoad>& loads) const {
  for (const Contact& contact : contacts_) {
    if (!contact.ground) continue;
    const Shaft& shaft = shafts_[contact.wheel->shaft];
    const float grip = contact.friction * contact.normal.impulse;
    const auto springOf = [&](const Direction& way, float compliance, float yield) {
      const float stiffness = grip / (compliance + yield * grip);
      if (!(stiffness > 0)) return WheelSpring{};
      return WheelSpring{way.linear, rateOf(way) + way.surface + way.impulse / stiffness,
                         stiffness};
    };
    const bool locked = std::abs(shaft.speed - shaft.heldSpeed) < kSettledRate;
    loads.push_back({contact.ground,
                     contact.point,
                     {contact.normal.linear, contact.springTarget, contact.springStiffness},
                     {contact.normal.linear, contact.stopTarget, kInfinity},
                     {springOf(contact.along, contact.compliance.along, locked ? 0 : shaft.yield),
                      springOf(contact.across, contact.compliance.across, 0)},
                     contact.friction * contact.wheel->forwardGrip.peak.y,
                     contact.mostStop});
  }
}

}  // namespace keel::detail
