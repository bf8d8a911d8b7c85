// Lets an adapter cook a large shape once, for every collider and world that uses it.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "keel/math.hpp"
#include "keel/shapes.hpp"

namespace keel {

/// Tells apart the forms that are kept with one shape.
struct CookedKey {
  const void* owner{};  ///< The address of a static of yours. It decides the form's type.
  Vec3 variant{};       ///< Whatever else the form depends on, such as a scale.

  bool operator==(const CookedKey&) const = default;
};

namespace detail {
std::shared_ptr<const void> findCooked(const Shape& shape, const CookedKey& key);
std::shared_ptr<const void> keepCooked(const Shape& shape, const CookedKey& key,
                                       std::shared_ptr<const void> form);
}  // namespace detail

/// The form of `shape` that is kept under `key`, made by `cook()` if there is none. `cook` returns
/// a `std::shared_ptr` to it, which must not hold on to `shape`; a null one is not kept.
///
/// Safe on any thread, and finding a form allocates nothing. The form lives with the shape's
/// points, so nothing is kept for a shape without any. Only the most recently used forms are kept.
template <class Form, class Cook>
std::shared_ptr<const Form> cooked(const Shape& shape, const CookedKey& key, Cook&& cook) {
  std::shared_ptr<const void> form = detail::findCooked(shape, key);
  if (!form) form = detail::keepCooked(shape, key, std::shared_ptr<const Form>(cook()));
  return std::static_pointer_cast<const Form>(std::move(form));
}

/// The bytes that `SolverAdapter::saveCookedShape` wrote, and that came with a loaded shape.
struct StoredForm {
  std::shared_ptr<const void> owner{};  ///< Keeps `bytes` alive.
  std::span<const std::byte> bytes{};
};

/// Takes from the shape the bytes that it was loaded with, if an adapter of this name and version
/// wrote them. They have passed a checksum, but may have been made up, so check them. If there are
/// none, or they are wrong, cook the geometry. Safe on any thread.
StoredForm takeStoredForm(const Shape& shape, std::string_view adapter, std::string_view version);

}  // namespace keel
