#include "stillness.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace keel::detail::panel {

Stillness::Stillness(PhysicsWorld& world) {
  for (const BodyId id : world.bodies()) {
    const RigidBody body = world.body(id);
    if (body.type() != BodyType::Static)
      bodies_.push_back({body, body.position(), body.sleeping()});
  }
}

void Stillness::restore(std::span<const PanelEdit> edits) const {
  constexpr std::array<std::string_view, 2> kPlacing{"position", "up"};
  constexpr std::array<std::string_view, 3> kWaking{"linearVelocity", "angularVelocity",
                                                    "sleeping"};
  std::set<BodyId> placed;
  std::set<BodyId> woken;
  for (const PanelEdit& edit : edits) {
    if (std::ranges::count(kPlacing, edit.property) > 0) placed.insert(edit.object.body);
    if (std::ranges::count(kWaking, edit.property) > 0) woken.insert(edit.object.body);
  }
  for (const Noted& noted : bodies_) {
    if (noted.body.valid() && noted.body.position() != noted.position &&
        !placed.contains(noted.body))
      noted.body.teleport(noted.position);
  }
  for (const Noted& noted : bodies_) {
    if (!noted.sleeping || !noted.body.valid() || noted.body.sleeping() ||
        woken.contains(noted.body))
      continue;
    BodyDesc desc = noted.body.desc();
    desc.sleeping = true;
    noted.body.update(desc);
  }
}

}  // namespace keel::detail::panel
