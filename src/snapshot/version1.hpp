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
  return decode(
      bodies.objects, colliders.objects, joints.objects, materials.objects, fields.objects,
      characters.objects, bodies.extraState.commands, characters.extraState.tickMoves,
      colliders.extraState.contacts, colliders.extraState.triggers, bodies.extraState.active,
      colliders.extraState.edited, colliders.extraState.removedColliders, bodies.extraState.fallen,
      joints.extraState.brokenJoints, image.globals, bodies.ids, colliders.ids, joints.ids,
      materials.ids, fields.ids, characters.ids, image.options, image.stateHash);
}

}  // namespace keel::detail
