// One character's state apart from its world's, for a client to be corrected by.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "kinds/characters/records.hpp"

namespace keel::detail {

/// A character between two ticks. One that is saved within a tick is taken to have finished it.
struct SavedCharacter : Gait {
  Vec3 position{};                   ///< The feet, in game units.
  std::array<double, 3> origin{};    ///< The origin of the world that it was saved in.
  std::optional<Pose> groundPose{};  ///< Where its ground's body was, if that could carry it.
  CharacterDesc settings{};          ///< As `CharacterSpec::desc`.
  Bearing bearing{};
};
KEEL_TABLE(SavedCharacter, KEEL_ROW(position, .unit = Unit::Length, .range = kCoordinate),
           KEEL_ROW(origin, .checkedApart = true), KEEL_ROW(groundPose, .range = kSavedPosition),
           KEEL_ROW(settings, .checkedApart = true), KEEL_ROW(bearing), KEEL_ROW(groundState),
           KEEL_ROW(momentum), KEEL_ROW(parting));

SavedCharacter saveCharacter(const World& world, const CharacterRecord& character);

/// Checks `saved` as input from outside, and makes the character that.
void restoreCharacter(World& world, Checker& check, BodyId id, const SavedCharacter& saved);

std::vector<std::byte> encodeCharacter(const SavedCharacter& saved);
bool decodeCharacter(std::span<const std::byte> bytes, SavedCharacter& saved, Checker& check);

}  // namespace keel::detail
