// A 2D terrain: one row of heights, kept as polylines.
//
// Points are in grid space, and the colliders' scale and offset put them in place, so a sample
// reads back bit for bit. The runs between holes cannot hold a lone sample, nor anything of a row
// of holes. So the first collider is a record, in no group, of every sample that is not a hole,
// between two end marks. Its user data holds the ground's groups.
#pragma once

#include <cstdint>
#include <vector>

#include "keel/world.hpp"

namespace keel::detail {

/// Returns the record collider and then the runs, each with the settings of `ground`. `field` must
/// have been checked.
std::vector<ColliderDesc> profileColliders(const HeightField& field, ColliderDesc ground);

/// Returns the record's number of columns, or 0 if the collider is not a record.
std::uint32_t profileColumns(const ColliderDesc& record);

float profileSample(const ColliderDesc& record, std::uint32_t column);
std::vector<float> profileHeights(const ColliderDesc& record);
std::vector<std::uint8_t> profileMaterials(const ColliderDesc& record);

/// Gives the terrain a whole new row, all or nothing, touching only the runs that differ.
Result<> writeProfile(PhysicsWorld& world, RigidBody terrain, const HeightField& field);

}  // namespace keel::detail
