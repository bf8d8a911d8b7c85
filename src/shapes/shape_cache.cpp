// The cache of cooked forms that is kept with a shape's points.
#include "keel/solver/shape_cache.hpp"

#include <algorithm>
#include <cstddef>

#include "shapes/shared_geometry.hpp"

namespace keel::detail {
namespace {

// The cache size, which is enough for a few owners and scales. It bounds the memory of a shape
// whose scale is animated.
constexpr std::size_t kMaxForms = 16;

std::shared_ptr<const void> use(std::vector<SharedGeometry::Cooked>& forms, const CookedKey& key) {
  const auto found = std::ranges::find(forms, key, &SharedGeometry::Cooked::key);
  if (found == forms.end()) return nullptr;
  std::rotate(forms.begin(), found, found + 1);
  return forms.front().form;
}

}  // namespace

std::shared_ptr<const void> findCooked(const Shape& shape, const CookedKey& key) {
  const SharedGeometry* shared = ShapeAccess::shared(shape);
  if (shared == nullptr) return nullptr;
  const std::lock_guard lock(shared->mutex);
  return use(shared->cooked, key);
}

std::shared_ptr<const void> keepCooked(const Shape& shape, const CookedKey& key,
                                       std::shared_ptr<const void> form) {
  const SharedGeometry* shared = ShapeAccess::shared(shape);
  if (shared == nullptr || !form) return form;
  const std::lock_guard lock(shared->mutex);

  // Cooking runs outside the lock, so another thread may have finished first.
  if (auto earlier = use(shared->cooked, key)) return earlier;
  if (shared->cooked.size() == kMaxForms) shared->cooked.pop_back();
  shared->cooked.insert(shared->cooked.begin(), {key, form});
  return form;
}

}  // namespace keel::detail

keel::StoredForm keel::takeStoredForm(const Shape& shape, std::string_view adapter,
                                      std::string_view version) {
  const detail::SharedGeometry* shared = detail::ShapeAccess::shared(shape);
  if (shared == nullptr) return {};
  const std::lock_guard lock(shared->mutex);
  if (!shared->stored || shared->stored->adapter != adapter) return {};
  const std::unique_ptr stored = std::move(shared->stored);
  return stored->version == version ? stored->form : StoredForm{};
}
