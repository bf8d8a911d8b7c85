// Version 1 stored an image's lists in an order of its own, and not kind by kind.
#pragma once

#include "schema/decoder.hpp"
#include "snapshot/image.hpp"

namespace keel::detail {

inline bool decodeVersion1(Decoder& decode, Image& image) {
  auto& materials = image.of(Materials{});
  auto& bodies = image.of(Bodies{});
  auto& colliders = image.of(Colliders{});
  auto& joints = image.of(Joints{});
  auto& fields = image.of(Fields{});
  auto& characters = image.of(Characters{});
  return decode(bodies.objects, colliders.objects, joints.objects, materials.objects,
                fields.objects, characters.objects, bodies.loose.commands,
                characters.loose.tickMoves, colliders.loose.contacts, colliders.loose.triggers,
                bodies.loose.active, colliders.loose.edited, colliders.loose.removedColliders,
                bodies.loose.fallen, joints.loose.brokenJoints, image.globals, bodies.ids,
                colliders.ids, joints.ids, materials.ids, fields.ids, characters.ids, image.options,
                image.stateHash);
}

}  // namespace keel::detail
