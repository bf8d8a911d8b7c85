#include "kinds/vehicles/spec.hpp"

#include <algorithm>
#include <cmath>

namespace keel::detail {
namespace {

constexpr std::array<CurvePoint, 4> kRollingGrip{{{0.04F, 0.7F}, {0.1F, 1}, {0.2F, 1}, {1, 0.85F}}};

// Steered tyres are softer, and let go first. So a vehicle runs wide at the limit, and does not
// spin.
constexpr std::array<CurvePoint, 3> kSteeredGrip{{{0.07F, 0.65F}, {0.16F, 0.9F}, {1, 0.8F}}};
constexpr std::array<CurvePoint, 4> kTrailingGrip{
    {{0.035F, 0.7F}, {0.09F, 1}, {0.3F, 1}, {1, 0.9F}}};
constexpr std::array<CurvePoint, 1> kTrackGrip{{{0.1F, 0.7F}}};

constexpr std::array<CurvePoint, 4> kPetrolEngine{
    {{0, 0.6F}, {0.35F, 0.9F}, {0.65F, 1}, {1, 0.85F}}};
constexpr std::array kSixGears{3.6F, 2.2F, 1.5F, 1.1F, 0.85F, 0.68F};

template <class T>
std::span<const T> givenOr(const std::vector<T>& given, std::span<const T> otherwise) {
  return given.empty() ? otherwise : std::span(given);
}

SlipCurve slipCurveOf(std::span<const CurvePoint> points) {
  constexpr float kLeastPeak = 0.001F;
  const CurvePoint peak = *std::ranges::max_element(points, {}, &CurvePoint::y);
  return {points, {std::max(peak.x, kLeastPeak), std::max(peak.y, kLeastPeak)}};
}

float spreadAlong(std::span<const WheelSpec> wheels, Vec3 direction) {
  float low = kInfinity;
  float high = -kInfinity;
  for (const WheelSpec& wheel : wheels) {
    low = std::min(low, dot(wheel.position, direction));
    high = std::max(high, dot(wheel.position, direction));
  }
  return high - low;
}

class Layout {
 public:
  Layout(const World& world, VehicleSpec& spec)
      : spec_(spec), desc_(spec.desc), planar_(world.dimension == Dimension::Two) {
    const float metres = world.si.length;
    const auto count = static_cast<float>(desc_.wheels.size());
    for (const WheelDesc& wheel : desc_.wheels) {
      const Suspension& suspension = wheel.suspension ? *wheel.suspension : desc_.suspension;
      const WheelSpec& made = spec_.wheels.emplace_back(
          WheelSpec{.position = flatLinear(wheel.position, world.dimension) * metres,
                    .radius = wheel.radius * metres,
                    .halfWidth = wheel.width.value_or(wheel.radius * 2 / 3) * metres / 2,
                    .travel = suspension.travel.value_or(wheel.radius / 2) * metres,
                    .suspension = &suspension,
                    .tire = wheel.tire ? &*wheel.tire : &desc_.tire});
      spec_.middle += made.position / count;
      spec_.reach =
          std::max(spec_.reach, length(made.position) + made.travel + made.radius + made.halfWidth);
      alike_ = std::max(alike_, made.radius / 2);
    }
  }

  bool orient(Vec3 worldUp, Checker& check) {
    constexpr float kLeastSine = 0.1F;
    const Dimension dimension = planar_ ? Dimension::Two : Dimension::Three;
    if (!desc_.up) desc_.up = worldUp;
    spec_.up = normalized(flatLinear(*desc_.up, dimension));
    if (!desc_.forward) desc_.forward = longestAxis();
    const Vec3 right = cross(normalized(flatLinear(*desc_.forward, dimension)), spec_.up);
    if (length(right) < kLeastSine) {
      return check.invalid("forward", "is {}; it must lie across up, which is {}",
                           show(*desc_.forward), show(*desc_.up));
    }
    spec_.right = normalized(right);
    spec_.forward = cross(spec_.up, spec_.right);
    for (WheelSpec& wheel : spec_.wheels) {
      wheel.ahead = dot(wheel.position - spec_.middle, spec_.forward);
      wheel.aside = dot(wheel.position - spec_.middle, spec_.right);
    }
    spec_.trackWidth = spreadAlong(spec_.wheels, spec_.right);
    const bool inLine =
        spec_.trackWidth < alike_ && spreadAlong(spec_.wheels, spec_.forward) > alike_;
    spec_.balances = !planar_ && desc_.balances.value_or(inLine);
    return true;
  }

  // Of all the loads that would hold the chassis level, these are the most even.
  void shareWeight() {
    const double least = 1e-3 * alike_ * alike_;
    double aa = least;
    double ab = 0;
    double bb = least;
    for (const WheelSpec& wheel : spec_.wheels) {
      aa += double{wheel.ahead} * wheel.ahead;
      ab += double{wheel.ahead} * wheel.aside;
      bb += double{wheel.aside} * wheel.aside;
    }
    const double determinant = aa * bb - ab * ab;
    for (WheelSpec& wheel : spec_.wheels) {
      wheel.shareSlope =
          spec_.forward * static_cast<float>((bb * wheel.ahead - ab * wheel.aside) / determinant) +
          spec_.right * static_cast<float>((aa * wheel.aside - ab * wheel.ahead) / determinant);
    }
  }

  void pairAxles() {
    for (std::size_t left = 0; left < spec_.wheels.size(); ++left) {
      WheelSpec& wheel = spec_.wheels[left];
      for (std::size_t right = 0; right < spec_.wheels.size() && wheel.aside < -alike_ / 2;
           ++right) {
        WheelSpec& other = spec_.wheels[right];
        if (other.opposite != WheelSpec::kAlone || std::abs(other.ahead - wheel.ahead) > alike_ ||
            std::abs(other.aside + wheel.aside) > alike_)
          continue;
        wheel.opposite = right;
        other.opposite = left;
        break;
      }
    }
  }

  void assignRoles() {
    const float front = std::ranges::max_element(spec_.wheels, {}, &WheelSpec::ahead)->ahead;
    const bool hasTwoAxles = spreadAlong(spec_.wheels, spec_.forward) > alike_;
    float shares = 0;
    for (std::size_t index = 0; index < spec_.wheels.size(); ++index) {
      WheelSpec& wheel = spec_.wheels[index];
      const bool leads = hasTwoAxles && wheel.ahead > front - alike_;
      wheel.steered = !desc_.tracked && !planar_ && has(index, &WheelDesc::steered, leads);
      wheel.handbraked = has(index, &WheelDesc::handbraked, !leads || desc_.tracked);
      if (has(index, &WheelDesc::driven, true))
        shares += wheel.driveShare = desc_.wheels[index].torqueShare;
      const std::span<const CurvePoint> sideways =
          desc_.tracked   ? std::span<const CurvePoint>(kTrackGrip)
          : wheel.steered ? std::span<const CurvePoint>(kSteeredGrip)
                          : kTrailingGrip;
      wheel.forwardGrip = slipCurveOf(givenOr<CurvePoint>(wheel.tire->forwardCurve, kRollingGrip));
      wheel.sidewaysGrip = slipCurveOf(givenOr(wheel.tire->sidewaysCurve, sideways));
    }
    for (WheelSpec& wheel : spec_.wheels) {
      if (shares > 0) wheel.driveShare /= shares;
      spec_.driveRadius += wheel.driveShare * wheel.radius;
    }
  }

  // The vehicle turns about the line of the wheels that do not steer, or about its middle.
  void placeTurningLine() {
    float sum = 0;
    float count = 0;
    for (const WheelSpec& wheel : spec_.wheels) {
      if (wheel.steered) continue;
      sum += wheel.ahead;
      ++count;
    }
    for (WheelSpec& wheel : spec_.wheels) {
      wheel.ahead -= sum / std::max(count, 1.0F);
      if (wheel.steered)
        spec_.wheelbase = std::max({spec_.wheelbase, std::abs(wheel.ahead), alike_});
    }
  }

  void connectTracks() {
    const bool hasTwo = spec_.trackWidth >= alike_;
    for (WheelSpec& wheel : spec_.wheels) wheel.shaft = hasTwo && wheel.aside > 0 ? 1 : 0;
    spec_.shafts = hasTwo ? 2 : 1;
    if (hasTwo) spec_.couplings.push_back({{0, 0}, {1, 1}, 1});
  }

  void connectDifferentials() {
    const auto isDriven = [this](std::size_t index) {
      return index != WheelSpec::kAlone && spec_.wheels[index].driveShare > 0;
    };
    const auto couple = [this](const Coupling& coupling) {
      if (coupling.lock > 0) spec_.couplings.push_back(coupling);
    };
    spec_.shafts = spec_.wheels.size();
    std::optional<std::array<std::size_t, 2>> lastAxle;
    for (std::size_t index = 0; index < spec_.wheels.size(); ++index) {
      spec_.wheels[index].shaft = index;
      const std::size_t other =
          isDriven(spec_.wheels[index].opposite) ? spec_.wheels[index].opposite : index;
      if (!isDriven(index) || other < index) continue;
      if (other != index) couple({{index, index}, {other, other}, desc_.differentials.axleLock});
      if (lastAxle) couple({*lastAxle, {index, other}, desc_.differentials.centerLock});
      lastAxle = {index, other};
    }
  }

  // A vehicle that is a quarter of the size looks as lively at half of the speed.
  void fitGearbox() {
    constexpr float kCarFinalDrive = 3.9F;
    constexpr float kCarRadius = 0.33F;
    spec_.torqueCurve = givenOr<CurvePoint>(desc_.engine.torqueCurve, kPetrolEngine);
    spec_.ratios = givenOr<float>(desc_.gearbox.ratios, kSixGears);
    spec_.finalDrive = desc_.gearbox.finalDrive.value_or(
        kCarFinalDrive * std::sqrt(spec_.driveRadius / kCarRadius) * (desc_.tracked ? 4.0F : 1.0F));
  }

 private:
  Vec3 longestAxis() const {
    constexpr float kMostCosine = 0.75F;
    Vec3 longest;
    float most = -1;
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
      const float spread = spreadAlong(spec_.wheels, axis);
      if (std::abs(dot(axis, spec_.up)) > kMostCosine || spread <= most) continue;
      longest = axis;
      most = spread;
    }
    return longest;
  }

  bool has(std::size_t wheel, std::optional<bool> WheelDesc::*role, bool usually) const {
    const auto claims = [role](const WheelDesc& each) { return (each.*role).value_or(false); };
    return (desc_.wheels[wheel].*role)
        .value_or(usually && std::ranges::none_of(desc_.wheels, claims));
  }

  VehicleSpec& spec_;
  VehicleDesc& desc_;
  bool planar_;
  float alike_{};  // wheels that are closer than this along an axis are in line
};

}  // namespace

std::shared_ptr<const VehicleSpec> makeVehicleSpec(const World& world, Vec3 up,
                                                   const VehicleDesc& desc, Checker& check) {
  if (!checkVehicle(world, desc, check)) return nullptr;
  std::shared_ptr<VehicleSpec> spec = makeShared<VehicleSpec>(desc);
  spec->desc.chassis = BodyId{desc.chassis};  // a description that is read back has an id
  spec->desc.input = {};
  Layout layout(world, *spec);
  if (!layout.orient(up, check)) return nullptr;
  layout.shareWeight();
  layout.pairAxles();
  layout.assignRoles();
  layout.placeTurningLine();
  desc.tracked ? layout.connectTracks() : layout.connectDifferentials();
  layout.fitGearbox();
  return checkInput(world, *spec, desc.input, check) ? spec : nullptr;
}

}  // namespace keel::detail
