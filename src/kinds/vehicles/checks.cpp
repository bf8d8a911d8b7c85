// The rules of a vehicle's description, beyond the ranges in its table.
#include <algorithm>

#include "core/access.hpp"
#include "kinds/vehicles/spec.hpp"
#include "schema/check_rows.hpp"
#include "schema/tables/vehicles.hpp"

namespace keel::detail {
namespace {

bool checkLength(Field list, std::size_t count, std::size_t most, Checker& check) {
  return count <= most || check.refuse(ErrorCode::LimitExceeded, list,
                                       "has {}; it may have at most {}", count, most);
}

bool checkCurve(const char* name, std::span<const CurvePoint> curve, Checker& check) {
  if (!checkLength(name, curve.size(), kMaxCurvePoints, check)) return false;
  for (std::size_t index = 1; index < curve.size(); ++index) {
    if (curve[index].x > curve[index - 1].x) continue;
    const Checker::Scope scope(check, {name, index});
    return check.invalid("x", "is {}; it must be above the one before, which is {}", curve[index].x,
                         curve[index - 1].x);
  }
  return curve.empty() || std::ranges::any_of(curve, [](CurvePoint at) { return at.y > 0; }) ||
         check.invalid(name, "is 0 all along; it must rise above 0 somewhere");
}

bool checkTire(const Tire& tire, Checker& check) {
  const Checker::Scope scope(check, "tire");
  return checkCurve("forwardCurve", tire.forwardCurve, check) &&
         checkCurve("sidewaysCurve", tire.sidewaysCurve, check);
}

bool checkGearRatios(std::span<const float> ratios, Checker& check) {
  if (!checkLength("gearbox.ratios", ratios.size(), kMaxCurvePoints, check)) return false;
  for (std::size_t index = 1; index < ratios.size(); ++index) {
    if (ratios[index] < ratios[index - 1]) continue;
    return check.invalid({"gearbox.ratios", index},
                         "is {}; it must be below the one before, which is {}", ratios[index],
                         ratios[index - 1]);
  }
  return true;
}

}  // namespace

bool checkVehicle(const World& world, const VehicleDesc& desc, Checker& check) {
  const EnumSet<QueryType> queries = world.capabilities.queries;
  if (!queries.contains(QueryType::Raycast) || !queries.contains(QueryType::Overlap)) {
    return check.refuse(ErrorCode::Unsupported, {},
                        "a vehicle needs ray casts and overlaps, and the {} adapter lacks one",
                        world.adapter->name());
  }
  if (desc.wheels.empty()) return check.invalid("wheels", "is empty; it must have at least one");
  if (!checkLength("wheels", desc.wheels.size(), kMaxWheels, check) ||
      !checkRows(desc, world.si, check))
    return false;
  for (std::size_t index = 0; index < desc.wheels.size(); ++index) {
    const Checker::Scope scope(check, {"wheels", index});
    if (desc.wheels[index].tire && !checkTire(*desc.wheels[index].tire, check)) return false;
  }
  return checkTire(desc.tire, check) &&
         checkCurve("engine.torqueCurve", desc.engine.torqueCurve, check) &&
         checkGearRatios(desc.gearbox.ratios, check) &&
         (desc.engine.idleRpm < desc.engine.maxRpm ||
          check.invalid("engine.idleRpm", "is {}; it must be below maxRpm, which is {}",
                        desc.engine.idleRpm, desc.engine.maxRpm));
}

bool checkInput(const World& world, const VehicleSpec& spec, const VehicleInput& input,
                Checker& check) {
  const Checker::Scope scope(check, "input");
  return checkRows(input, world.si, check) &&
         (input.gear.value_or(0) <= static_cast<int>(spec.ratios.size()) ||
          check.invalid("gear", "is {}; the gearbox has only {} forward gears", *input.gear,
                        spec.ratios.size()));
}

}  // namespace keel::detail
