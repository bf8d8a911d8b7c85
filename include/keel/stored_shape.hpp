// Reads the bytes of `PhysicsWorld::saveShape`, so that a large mesh loads without being cooked.
// <keel/io/shape_files.hpp> does the same for files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "keel/result.hpp"
#include "keel/shapes.hpp"

namespace keel {

/// The most bytes of one stored shape.
inline constexpr std::uint64_t kMaxStoredShapeBytes = std::uint64_t{1} << 30;

/// Returns the shape, for any world. A world on the solver and version that saved it takes the
/// cooked form as it is, and any other cooks the geometry again. Safe on any thread.
///
/// Fails with `CorruptData` if the bytes are cut or damaged, with `Incompatible` if they are from a
/// later Keel, and with `LimitExceeded` past `kMaxStoredShapeBytes`.
[[nodiscard]] Result<Shape> loadShape(std::span<const std::byte> bytes);

/// Loads from a source of `size` bytes, such as a file in an archive, without a copy of the whole.
/// Each call of `read` must fill its argument with the next bytes, or else return false.
[[nodiscard]] Result<Shape> loadShape(std::uint64_t size,
                                      const std::function<bool(std::span<std::byte>)>& read);

}  // namespace keel
