#include "core/warnings.hpp"

#include <algorithm>

namespace keel::detail {
namespace {

// The collider sizes that draw a warning, in metres.
constexpr float kTinyCollider = 0.01F;
constexpr float kHugeCollider = 1'000;

float largest(Vec3 v) { return std::max({v.x, v.y, v.z}); }

}  // namespace

void warn(World& world, const Checker& call, ErrorCode code, Field field, std::string_view text) {
  world.diagnostics.queue(Severity::Warning, code, call.say(field, text), call.body());
}

void warnIfFar(World& world, const Checker& call, Vec3 position) {
  if (!isFar(position) || !world.diagnostics.first(Warning::FarCoordinate)) return;
  warn(world, call, ErrorCode::LimitExceeded, "position",
       fmt::format("is {}, beyond 10 km, where single precision is coarser than a millimetre",
                   show(position / world.si.length)));
}

void warnIfOddSize(World& world, const Checker& call, const BodyRecord& body,
                   const ColliderSpec& spec) {
  if (body.settings->type == BodyType::Static) return;
  const float size = largest(spec.shape.bounds.high - spec.shape.bounds.low);
  const bool tiny = size < kTinyCollider;
  if (!tiny && size <= kHugeCollider) return;
  if (!world.diagnostics.first(tiny ? Warning::TinyCollider : Warning::HugeCollider)) return;
  warn(world, call, ErrorCode::LimitExceeded, {},
       fmt::format(
           "a moving collider is {:g} m across; solvers are tuned for sizes from 1 cm to 1 km, "
           "so check WorldOptions::units",
           size));
}

void warnIfUnapplied(World& world, const Checker& call, Tuning value, const char* field) {
  if (world.capabilities.tuning.contains(value) || !world.diagnostics.first(value)) return;
  warn(world, call, ErrorCode::Unsupported, field,
       fmt::format("is kept, but the {} adapter cannot apply it", world.adapter->name()));
}

void warnNotLive(World& world, const Checker& call, const char* field) {
  if (!world.diagnostics.first(call.body(), field)) return;
  warn(world, call, ErrorCode::Unsupported, field,
       fmt::format(
           "is kept, but the {} adapter has no live tuning, so the solver may go on with the "
           "old value until the body is added again",
           world.adapter->name()));
}

}  // namespace keel::detail
