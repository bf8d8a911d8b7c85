// One cast for its nearest hit, which single calls and batches share.
#pragma once

#include <optional>

#include "core/world.hpp"
#include "keel/queries.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// `Cast` is `Ray` or `ShapeCast`. A refusal is left in `check`, and is not reported.
template <class Cast>
std::optional<CastHit> nearestHit(const World& world, const Cast& cast, const QueryFilter& filter,
                                  Checker& check);

}  // namespace keel::detail
