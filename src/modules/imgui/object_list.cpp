#include "object_list.hpp"

#include <algorithm>

namespace keel::detail::panel {
namespace {

constexpr std::size_t kSlice = 5000;

char folded(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

bool contains(std::string_view text, std::string_view wanted) {
  const auto same = [](char a, char b) { return folded(a) == folded(b); };
  return std::search(text.begin(), text.end(), wanted.begin(), wanted.end(), same) != text.end();
}

template <class Handle>
std::string labelOfHandle(const Handle& handle, const char* kind) {
  std::string name;
  if (!handle.valid()) {
    name = std::string("removed ") + kind;
  } else if constexpr (requires { handle.name(); }) {
    name = handle.name();
  } else {
    name = handle.desc().name;
  }
  std::ranges::replace_if(
      name, [](char letter) { return letter >= 0 && letter < ' '; }, ' ');
  return (name.empty() ? kind : name) + " #" + std::to_string(serialOf(handle.id()));
}

template <class F>
auto withHandle(PhysicsWorld& world, PanelSelection object, F&& use) {
  if (object.body) return use(world.body(object.body), "body");
  if (object.joint) return use(world.joint(object.joint), "joint");
  if (object.material) return use(world.material(object.material), "material");
  return use(world.field(object.field), "field");
}

}  // namespace

PanelSelection selectionOf(ObjectKind kind, std::uint64_t id) {
  switch (kind) {
    case ObjectKind::Body: break;
    case ObjectKind::Joint: return {.joint = JointId::fromBits(id)};
    case ObjectKind::Material: return {.material = MaterialId::fromBits(id)};
    case ObjectKind::Field: return {.field = FieldId::fromBits(id)};
  }
  return {.body = BodyId::fromBits(id)};
}

bool exists(PhysicsWorld& world, PanelSelection object) {
  return withHandle(world, object,
                    [](const auto& handle, const char* /*kind*/) { return handle.valid(); });
}

std::string labelOf(PhysicsWorld& world, PanelSelection object) {
  return withHandle(world, object, [](const auto& handle, const char* kind) {
    return labelOfHandle(handle, kind);
  });
}

void ObjectList::restart(PhysicsWorld& world) {
  all_.clear();
  const auto take = [this](const auto& ids) {
    for (const auto id : ids) all_.push_back(id.bits());
  };
  switch (kind_) {
    case ObjectKind::Body: take(world.bodies()); break;
    case ObjectKind::Joint: take(world.joints()); break;
    case ObjectKind::Material: take(world.materials()); break;
    case ObjectKind::Field: take(world.fields()); break;
  }
  found_.clear();
  next_ = 0;
  inPass_ = true;
}

void ObjectList::update(PhysicsWorld& world, ObjectKind kind, std::string_view search) {
  if (kind != kind_ || search != search_) {
    kind_ = kind;
    search_ = search;
    isFirstPass_ = true;
    restart(world);
  } else if (!inPass_) {
    if (framesToWait_ > 0) --framesToWait_;
    if (framesToWait_ > 0) return;
    restart(world);
  }

  const std::size_t end = search_.empty() ? all_.size() : std::min(all_.size(), next_ + kSlice);
  for (; next_ < end; ++next_) {
    if (search_.empty() || contains(labelOf(world, selectionOf(kind_, all_[next_])), search_))
      found_.push_back(all_[next_]);
  }
  if (next_ < all_.size()) return;
  std::swap(lastResult_, found_);
  isFirstPass_ = inPass_ = false;
  framesToWait_ = all_.size() / kSlice;
}

}  // namespace keel::detail::panel
