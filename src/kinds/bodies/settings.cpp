#include "kinds/bodies/settings.hpp"

#include "core/access.hpp"
#include "core/warnings.hpp"
#include "schema/check_rows.hpp"
#include "schema/same_bits.hpp"

namespace keel::detail {

struct BodyMotionRows : BodyDesc {};
KEEL_PARTIAL_TABLE(BodyMotionRows, BodyDesc, isMotion);

std::shared_ptr<const BodySettings> makeSettings(World& world, const BodyDesc& desc,
                                                 Checker& check) {
  auto known = world.recentSettings.find(
      [&desc](const BodySettings& other) { return sameRows<BodySettings>(other, desc); });
  if (known) return known;

  BodySettings settings;
  copyRows<BodySettings>(desc, settings);
  const CcdMode ccd = desc.ccd;
  const bool valid =
      checkRows(settings, world.si, check) &&
      checkDeclared(world, isAlwaysTaken(ccd) || world.capabilities.ccdModes.contains(ccd), "ccd",
                    toString(ccd), check) &&
      (desc.type != BodyType::Dynamic || checkFeatures(world, settings, check));
  return valid ? world.recentSettings.add(std::move(settings)) : nullptr;
}

bool checkMotion(const World& world, const BodyDesc& desc, Checker& check) {
  return RowChecker(world.si, check).fields<BodyMotionRows>(desc);
}

void warnAboutNewBody(World& world, Checker& check, const BodyRecord& body) {
  check.about(body.label(), body.id);
  warnIfFar(world, check, world.state.motionOf(body).pose.position);
  for (const ColliderId id : body.colliders)
    warnIfOddSize(world, check, body, *world.state.colliders[id].spec);
}

}  // namespace keel::detail
