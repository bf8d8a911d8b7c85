#include "impulses.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "convert.hpp"
#include "mobility.hpp"

namespace keel::jolt {
namespace {

// The layout of Jolt 5.5's saved contacts: a byte and a count of pairs of bodies. Each pair has its
// ids, their relative pose and a count of manifolds. Each manifold has its key, a count of points
// and a normal. Each point has two positions, the normal impulse and two friction impulses.
constexpr std::size_t kHeaderSize = 1;
constexpr std::size_t kRelativePoseSize = 24;
constexpr std::size_t kNormalSize = 12;
constexpr std::size_t kPositionsSize = 24;
constexpr std::size_t kPointSize = kPositionsSize + 3 * sizeof(float);

struct Reader {
  std::span<const std::byte> bytes;
  std::size_t at;

  template <class T>
  T read() {
    T value{};
    if (at + sizeof(T) <= bytes.size()) std::memcpy(&value, bytes.data() + at, sizeof(T));
    at += sizeof(T);
    return value;
  }
};

struct SavedManifold {
  JPH::SubShapeIDPair key;
  std::size_t count, points;
};

SavedManifold readManifold(Reader& reader) {
  const auto key = reader.read<JPH::SubShapeIDPair>();
  const std::size_t count = reader.read<std::uint16_t>();
  const std::size_t points = reader.at + kNormalSize;
  reader.at = points + count * kPointSize;
  return {key, count, points};
}

}  // namespace

// Sequential impulses without friction, on the changes of velocity.
void ImpulseEstimator::estimate(const Space& space, std::span<Contact> contacts) {
  const JPH::SubShapeIDPair& key = contacts.front().key;
  const Mobility a = mobilityOf(space.body(key.GetBody1ID().GetIndex()));
  const Mobility b = mobilityOf(space.body(key.GetBody2ID().GetIndex()));
  const float bounceThreshold = space.system().GetPhysicsSettings().mMinVelocityForRestitution;

  rows_.clear();
  for (Contact& contact : contacts) {
    contact.estimated = true;
    const JPH::Vec3 normal = toJolt(contact.normal);
    for (Contact::Point& point : contact.points()) {
      const auto sideOf = [&](const Mobility& body, Vec3 center) {
        const JPH::Vec3 lever = toJolt(point.onA - center).Cross(normal);
        return Side{lever, body.inverseMass * normal, body.inverseInertia.Multiply3x3(lever)};
      };
      const std::array sides{sideOf(a, contact.centerA), sideOf(b, contact.centerB)};
      float give = 0;
      for (const Side& side : sides) give += side.linear.Dot(normal) + side.angular.Dot(side.lever);
      if (give <= 0) continue;
      const float bounce = point.closingSpeed > bounceThreshold ? contact.restitution : 0;
      rows_.push_back(
          {normal, sides, 1 / give, point.closingSpeed * (1 + bounce), &point.estimate});
    }
  }

  // Each body's change is measured away from the other, so the two simply add up.
  constexpr int kIterations = 10;
  JPH::Vec3 linear = JPH::Vec3::sZero();
  std::array angular{JPH::Vec3::sZero(), JPH::Vec3::sZero()};
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    for (const Row& row : rows_) {
      const float removed = linear.Dot(row.normal) + angular[0].Dot(row.sides[0].lever) +
                            angular[1].Dot(row.sides[1].lever);
      const float total = std::max(0.0F, *row.impulse + (row.speedToRemove - removed) * row.mass);
      const float more = total - *row.impulse;
      *row.impulse = total;
      linear += more * (row.sides[0].linear + row.sides[1].linear);
      angular[0] += more * row.sides[0].angular;
      angular[1] += more * row.sides[1].angular;
    }
  }
}

void SolvedImpulses::load(const JPH::PhysicsSystem& system) {
  recording_.clear();
  system.SaveState(recording_, JPH::EStateRecorderState::Contacts);
  loaded_ = true;

  pairs_.clear();
  Reader reader{recording_.bytes(), kHeaderSize};
  for (auto pairs = reader.read<std::uint32_t>(); pairs > 0; --pairs) {
    const auto bodies = reader.read<JPH::BodyPair>();
    reader.at += kRelativePoseSize;
    pairs_.push_back({bodies, reader.at});
    for (auto left = reader.read<std::uint32_t>(); left > 0; --left) readManifold(reader);
  }
}

std::array<float, 4> SolvedImpulses::of(const JPH::PhysicsSystem& system, const Contact& contact) {
  if (!loaded_) load(system);

  std::array<float, 4> impulses{};
  const JPH::BodyPair bodies(contact.key.GetBody1ID(), contact.key.GetBody2ID());
  const auto pair = std::ranges::lower_bound(pairs_, bodies, std::less{}, &Pair::bodies);
  if (pair == pairs_.end()) return impulses;

  Reader reader{recording_.bytes(), pair->manifolds};
  for (auto left = reader.read<std::uint32_t>(); left > 0; --left) {
    const SavedManifold manifold = readManifold(reader);
    if (!(manifold.key == contact.key)) continue;
    for (std::size_t i = 0; i < std::min(manifold.count, impulses.size()); ++i) {
      reader.at = manifold.points + i * kPointSize + kPositionsSize;
      impulses[i] = reader.read<float>();
    }
    break;
  }
  return impulses;
}

}  // namespace keel::jolt
