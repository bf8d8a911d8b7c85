// Editing a body and its colliders together. The result is checked in full before either is edited.
#include <algorithm>

#include "core/access.hpp"
#include "kinds/bodies/operations.hpp"
#include "kinds/bodies/settings.hpp"
#include "kinds/colliders/body_mass.hpp"
#include "kinds/colliders/colliders.hpp"
#include "kinds/colliders/kind.hpp"

namespace keel::detail {
namespace {

bool checkWholeEdit(World& world, Checker& check, const BodyRecord& body, const BodyDesc& desc) {
  const std::shared_ptr<const BodySettings> settings = makeSettings(world, desc, check);
  if (!settings || !checkMotion(world, desc, check) ||
      !checkEdit(world, body, {.type = desc.type, .rotation = desc.rotation}, check) ||
      !checkRoom(world.state.colliders.size() - body.colliders.size() + desc.colliders.size(),
                 kMaxSlots, "colliders", check))
    return false;

  const std::span ids = body.colliders.span();
  Vector<std::shared_ptr<const ColliderSpec>> specs;
  for (std::size_t index = 0; index < std::max(ids.size(), desc.colliders.size()); ++index) {
    const Checker::Scope scope(check, {"colliders", index});
    const ColliderDesc* wanted = index < desc.colliders.size() ? &desc.colliders[index] : nullptr;
    if (index < ids.size() &&
        !checkEdit(world, body, {.collider = ids[index], .edited = wanted}, check))
      return false;
    if (wanted == nullptr) continue;
    specs.push_back(makeSpec(world, *wanted, check));
    if (!specs.back() || !checkFits(world, *specs.back(), desc.type, check)) return false;
  }
  if (desc.type == body.settings->type) return true;
  MassTally tally(world);
  for (const auto& spec : specs) tally.add(*spec);
  return checkMass(world, *settings, tally.total(*settings), check);
}

// New colliders are added before old ones are removed, so that the body always has a mass.
void matchColliders(World& world, Checker& check, BodyId id, std::span<const ColliderDesc> descs) {
  const SharedArray<ColliderId> ids = world.state.bodies[id].colliders;
  const std::size_t shared = std::min(ids.size(), descs.size());
  for (std::size_t index = 0; index < shared && check.ok(); ++index)
    editCollider(world, check, ids.span()[index], descs[index]);
  if (check.ok() && shared < descs.size())
    AddColliders{id, descs.subspan(shared)}.run(world, check);
  if (check.ok() && shared < ids.size()) removeColliders(world, check, ids.span().subspan(shared));
}

}  // namespace

// A static body may have any collider, and a dynamic one has the least choice. The colliders are
// changed under the freer of the two types.
void updateWholeBody(World& world, Checker& check, BodyId id, const BodyDesc& desc) {
  const BodyRecord* body = requireBody(world, id, check);
  if (body == nullptr || !checkWholeEdit(world, check, *body, desc)) return;
  const bool getsFreer = body->dynamic() || desc.type == BodyType::Static;
  if (getsFreer) updateBody(world, check, id, desc);
  matchColliders(world, check, id, desc.colliders);
  if (!getsFreer && check.ok()) updateBody(world, check, id, desc);
}

}  // namespace keel::detail
