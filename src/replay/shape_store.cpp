#include "replay/shape_store.hpp"

#include "shapes/shared_geometry.hpp"

namespace keel::detail {

void ShapeStore::add(const ReplayEntry& entry, const ReplayPlace& after) {
  const Vector<Shape>& defined = entry.definitions.shapes;
  std::uint64_t index = after.shapeCount - defined.size();
  for (const Shape& shape : defined) {
    const std::size_t bytes = sizeof(SharedGeometry) + entry.contents.size() / defined.size();
    if (shapes_.try_emplace(index++, Stored{shape, bytes}).second) bytes_ += bytes;
  }
}

const Shape* ShapeStore::find(std::uint32_t index) {
  if (!shapes_.contains(index)) {
    ReplayCursor cursor = data_.cursorAt(data_.places.lastUpTo(&ReplayPlace::shapeCount, index));
    Checker unreported("");
    while (cursor.place().shapeCount <= index) {
      const std::optional<ReplayEntry> entry = cursor.next(unreported);
      if (!entry) return nullptr;
      add(*entry, cursor.place());
    }
  }
  return &shapes_.at(index).shape;
}

void ShapeStore::trim() {
  constexpr std::size_t kSlack = std::size_t{1} << 20;
  if (bytes_ <= 2 * bytesAfterTrim_ + kSlack) return;
  std::erase_if(shapes_,
                [](const auto& item) { return !ShapeAccess::hasCopies(item.second.shape); });
  bytes_ = 0;
  for (const auto& [index, stored] : shapes_) bytes_ += stored.bytes;
  bytesAfterTrim_ = bytes_;
}

}  // namespace keel::detail
