// Where a query's shape meets a large solid or triangle.
//
// Jolt 5.5 searches for a depth in floats. Beside a floor of 100 m, a shape that just touches may
// be given any normal, even the opposite one, or be missed.
#pragma once

#include <functional>
#include <optional>

#include "jolt/queries/query_shape.hpp"

namespace keel::jolt {

/// Returns the contact with a solid that is within `margin`. `guess` gives an axis into the solid,
/// and is called only if the two overlap.
std::optional<JPH::CollideShapeResult> contactWithSolid(const QueryShape& query,
                                                        const JPH::Shape& solid,
                                                        JPH::Mat44Arg place, float margin,
                                                        const std::function<JPH::Vec3()>& guess);

/// Corrects a hit on one of a leaf's triangles, if that is large. So is one that would part the two
/// through the triangle, which Jolt gives now and then for a shape that is small beside its margin.
void correctOnLargeTriangle(const QueryShape& query, const Leaf& leaf,
                            JPH::CollideShapeResult& hit);

}  // namespace keel::jolt
