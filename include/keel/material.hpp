// Surface properties that many colliders share.
#pragma once

#include <optional>
#include <string>

#include "keel/detail/handle.hpp"
#include "keel/ids.hpp"
#include "keel/result.hpp"

namespace keel {

/// How two colliders' values make their contact's.
///
/// A mode that is set beats one that is not, and of two that are set the later enumerator wins.
/// With neither set, friction averages and restitution takes the maximum.
enum class Combine { Average, GeometricMean, Minimum, Multiply, Maximum };

struct MaterialDesc {
  std::string name{};
  float friction{0.5F};            ///< 0 or more.
  float restitution{0};            ///< From 0 to 1.
  std::optional<float> density{};  ///< 0 or more. Omitted: 1 kg/m³, or 1 kg/m² in 2D.
  std::optional<Combine> frictionCombine{}, restitutionCombine{};

  /// The most torque with which a contact resists rolling, or spinning about its normal, as a
  /// fraction of its normal force times the rolling radius. 0 or more. A contact takes the greater
  /// of its two materials'. Omitted: 0.
  std::optional<float> rollingFriction{}, spinningFriction{};

  bool operator==(const MaterialDesc&) const = default;
};

/// A read-only handle to a material, as a const world gives. On a stale one, a getter reports it
/// and returns a neutral value.
class MaterialView : public detail::Handle<MaterialId> {
 public:
  bool valid() const;

  /// Returns the description as authored.
  MaterialDesc desc() const;
};

/// A handle to a material. On a stale one, `update` fails with `StaleHandle`.
class Material : public MaterialView {
 public:
  /// Applies an edited `desc()`, all or nothing. It reaches every collider that uses the material
  /// and their existing contacts, and wakes what rests on them.
  Result<> update(const MaterialDesc& desc) const;
};

}  // namespace keel
