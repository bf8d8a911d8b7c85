// Follows a registry's contents as they are moved, and knows when they are destroyed.
//
// EnTT tells each storage when its registry moves, and destroys it with the rest. So the binding
// keeps an empty storage in the registry, only to hear of those two things.
#pragma once

#include <entt/entity/registry.hpp>
#include <memory>
#include <vector>

namespace keel::ecs::detail {

/// No entity has this component.
struct RegistryWatch {};

class RegistryWatchStorage final : public entt::basic_storage<RegistryWatch> {
 public:
  using basic_storage::basic_storage;
  RegistryWatchStorage(const RegistryWatchStorage&) = delete;
  RegistryWatchStorage& operator=(const RegistryWatchStorage&) = delete;
  ~RegistryWatchStorage() override { *owner_ = nullptr; }

  std::shared_ptr<entt::registry* const> owner() const { return owner_; }

 private:
  void bind_any(entt::any value) noexcept override {
    *owner_ = entt::any_cast<entt::registry>(&value);
  }

  std::shared_ptr<entt::registry*> owner_{std::make_shared<entt::registry*>()};
};

}  // namespace keel::ecs::detail

/// @cond
template <>
struct entt::storage_type<keel::ecs::detail::RegistryWatch> {
  using type = keel::ecs::detail::RegistryWatchStorage;  // NOLINT(*-naming): EnTT's name
};
/// @endcond

namespace keel::ecs::detail {

/// Null once the registry's contents are destroyed, by its destructor or by an assignment.
class RegistryRef {
 public:
  explicit RegistryRef(entt::registry& registry)
      : owner_(registry.storage<RegistryWatch>().owner()) {}

  explicit operator bool() const { return *owner_ != nullptr; }
  entt::registry* operator->() const { return *owner_; }

 private:
  std::shared_ptr<entt::registry* const> owner_;
};

/// Connections to a registry's signals, which are released only if the signals still exist.
class Connections {
 public:
  explicit Connections(entt::registry& registry) : registry_(registry) {}
  Connections(const Connections&) = delete;
  Connections& operator=(const Connections&) = delete;
  ~Connections() {
    if (!registry_) return;
    for (entt::connection& connection : connections_) connection.release();
  }

  void add(entt::connection connection) { connections_.push_back(connection); }

 private:
  RegistryRef registry_;
  std::vector<entt::connection> connections_;
};

}  // namespace keel::ecs::detail
