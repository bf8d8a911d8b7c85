// Cooked shapes as files, whose names end in .keelshape by custom. Link keel::io.
//
// Each message begins with the path, and a file that cannot be read or written is an
// `InvalidArgument`.
#pragma once

#include "keel/io/path.hpp"
#include "keel/result.hpp"
#include "keel/shapes.hpp"

namespace keel {
class PhysicsWorld;
}

namespace keel::io {

/// Replaces the file atomically with the bytes of `PhysicsWorld::saveShape`, and also fails as that
/// does.
[[nodiscard]] Result<> writeShape(const Path& file, const PhysicsWorld& world, const Shape& shape);

/// Also fails as `loadShape` does. Safe on any thread.
[[nodiscard]] Result<Shape> readShape(const Path& file);

}  // namespace keel::io
