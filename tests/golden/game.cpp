#include "golden/game.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "conformance/random_input.hpp"
#include "keel/terrain.hpp"

namespace keel::golden {
namespace {

constexpr std::uint64_t kSteps = 400;
constexpr std::size_t kMostBodies = 32;
constexpr std::uint32_t kColumns = 49;

Result<PhysicsWorld> emptyWorld(const AdapterFactory& make) {
  std::unique_ptr<SolverAdapter> adapter = make();
  const bool planar = adapter->capabilities().dimensions.contains(Dimension::Two);
  return PhysicsWorld::create(std::move(adapter),
                              conformance::playOptions(planar ? Dimension::Two : Dimension::Three));
}

/// Each frame's input depends only on the world and a seed, so that it can be given again.
class Game {
 public:
  explicit Game(PhysicsWorld& world) : world_(world) {}

  void build() {
    conformance::buildPlayground(world_);
    layTerrain();
  }

  Result<> playUntil(std::uint64_t step) {
    while (world_.stepCount() < step) {
      if (Result<> undone = mispredict(); !undone) return undone;
      if (Result<> stepped = playFrame(world_.stepCount()); !stepped) return stepped;
      note(world_.stateHash());
      mostJoints_ = std::max(mostJoints_, world_.joints().size());
      mostFields_ = std::max(mostFields_, world_.fields().size());
      for (const BodyId id : world_.vehicles())
        wheelSteps_ += world_.vehicle(id).wheel(0).load > 0 ? 1U : 0U;
      characterSteps_ += world_.characters().size();
    }
    return {};
  }

  std::uint64_t seen() const { return seen_; }

  /// Returns a part of Keel that the game has hardly used, or null.
  const char* neglected() const {
    if (mostJoints_ < 5 || rigs_ < 20) return "joints";
    if (mostFields_ < 2) return "fields";
    if (wheelSteps_ < 20) return "vehicles";
    if (splashes_ < 20) return "water";
    if (characterSteps_ < kSteps) return "characters";
    if (terrainEdits_ < 10 || terrainContacts_ < 20) return "terrain";
    return hitCount_ < kSteps ? "queries" : nullptr;
  }

 private:
  bool planar() const { return world_.options().dimension == Dimension::Two; }
  Shape ball(float radius) const {
    return planar() ? Shape(Circle{radius}) : Shape(Sphere{radius});
  }

  template <class Number>
  void note(Number value) {
    seen_ = mix(seen_, std::as_bytes(std::span(&value, 1)));
  }

  void note(const CastHit& hit) {
    note(hit.target.collider.bits());
    for (const float value : {hit.distance, hit.point.x, hit.point.y, hit.point.z, hit.normal.x,
                              hit.normal.y, hit.normal.z})
      note(value);
    ++hitCount_;
  }

  // The seeded game edits any body, so the terrain may have to be laid again.
  RigidBody findTerrain() {
    for (const BodyId id : world_.bodies()) {
      if (world_.body(id).name() == "hills") return world_.body(id);
    }
    return {};
  }

  void layTerrain() {
    HeightField field{.columns = kColumns, .rows = planar() ? 1U : 9U, .scale = {24, 1, 8}};
    for (std::uint32_t index = 0; index < field.columns * field.rows; ++index)
      field.heights.push_back(0.4F * portable::sin(0.7F * static_cast<float>(index)));
    static_cast<void>(
        addTerrain(world_, {.name = "hills", .position = {0, 0.2F}, .heightField = field}));
  }

  void dig(std::uint64_t seed) {
    const RigidBody terrain = findTerrain();
    const auto column = static_cast<std::uint32_t>(seed * 7 % (kColumns - 2));
    const float height = seed % 100 == 0 ? kHole : portable::cos(static_cast<float>(seed)) / 2;
    if (terrain.valid() && terrain.type() == BodyType::Static &&
        editTerrain(
            world_, terrain,
            {.column = column, .row = planar() ? 0U : 4U, .columns = 2, .heights = {height}})) {
      ++terrainEdits_;
      return;
    }
    if (terrain.valid()) world_.removeBody(terrain);
    layTerrain();
  }

  // The seeded game edits any field too.
  void flood(std::uint64_t seed) {
    const Shape pond = planar() ? Shape(Rectangle{{4, 1}}) : Shape(Box{{4, 1, 4}});
    const float level = 0.8F + portable::sin(static_cast<float>(seed)) / 4;
    const FieldDesc water{.name = "pond",
                          .law = WaterField{.density = 3, .current = {0.5F, 0}},
                          .volume = FieldVolume{pond, {{-1, level}}}};
    for (const FieldId id : world_.fields()) {
      if (world_.field(id).desc().name == water.name && world_.field(id).update(water)) return;
    }
    world_.addField(water);
  }

  // Drops a cart that tows a weight by each of the joints that the core solves itself, in turn.
  void rig(std::uint64_t turn) {
    const Vec3 place{static_cast<float>(turn % 7) * 2 - 7, 1.2F};
    const auto weightAt = [&](Vec3 at) {
      return world_.addBody({.name = "loose",
                             .type = BodyType::Dynamic,
                             .position = at,
                             .colliders = {{.shape = ball(0.25F)}}});
    };
    const Result<RigidBody> chassis = weightAt(place);
    const Result<RigidBody> towed = weightAt(place + Vec3{1, 0});
    if (!chassis || !towed) return;

    VehicleDesc cart{.chassis = *chassis, .input = {.throttle = 0.5F}};
    for (const float x : {0.4F, -0.4F}) {
      for (const float z : {0.4F, -0.4F}) cart.wheels.push_back({{x, -0.3F, z}, 0.2F});
    }
    const std::array<JointKind, 5> kinds{DistanceJoint{},
                                         PulleyJoint{place + Vec3{0, 2}, place + Vec3{1, 2}},
                                         TargetJoint{.frequency = 1, .maxForce = 20},
                                         WheelJoint{.motor = Motor{3, {}, 5}}, GearJoint{}};
    const JointDesc hitch{.bodyA = *chassis, .bodyB = *towed, .kind = kinds[turn % kinds.size()]};
    rigs_ += world_.addVehicle(cart) && world_.addJoint(hitch) ? 1U : 0U;
  }

  // A searchlight sweeps the level, and pushes what it finds.
  void search(std::uint64_t seed) {
    const float angle = 0.37F * static_cast<float>(seed % 1000);
    const Vec3 lamp{0, 9};
    const Vec3 direction{portable::sin(angle), -1, planar() ? 0 : portable::cos(angle) / 8};
    world_.raycastAll({lamp, direction}, hits_);
    for (const CastHit& hit : hits_) note(hit);

    const std::optional<CastHit> hit = world_.shapeCast({ball(0.4F), {lamp}, direction});
    if (!hit) return;
    note(*hit);
    world_.overlapShape(ball(1.5F), {hit->point}, overlaps_);
    for (const OverlapHit& near : overlaps_) note(near.target.collider.bits());
    const RigidBody found = world_.body(hit->target.body);
    if (found.type() != BodyType::Dynamic) return;
    const float slope = portable::atan2(hit->normal.x, hit->normal.y);
    found.applyImpulseAtPoint(Quat::fromAngle(slope) * Vec3{0.05F * found.mass(), 0}, hit->point);
  }

  // The seeded game adds more than it removes, and an emulator is slow.
  void tidy() {
    if (world_.bodies().size() <= kMostBodies) return;
    for (const BodyId id : world_.bodies()) {
      if (world_.body(id).name() != "loose") continue;
      world_.removeBody(id);
      return;
    }
  }

  Result<> playFrame(std::uint64_t seed) {
    tidy();
    conformance::playInput(world_, seed);
    if (seed % 20 == 0) dig(seed);
    if (seed % 20 == 5) flood(seed);
    if (seed % 10 == 7) rig(seed / 10);
    search(seed);
    if (Result<> stepped = world_.step(conformance::kDt); !stepped) return stepped;
    splashes_ += world_.events<WaterEnter>().size();
    const BodyId terrain = findTerrain().id();
    for (const CollisionStart& start : world_.events<CollisionStart>())
      terrainContacts_ += start.a.body == terrain || start.b.body == terrain ? 1U : 0U;
    return {};
  }

  // Now and then, plays a few frames with the wrong input and takes them back.
  Result<> mispredict() {
    if (world_.stepCount() % 50 != 17 ||
        !world_.capabilities().features.contains(Feature::ExactRestore))
      return {};
    const Result<Snapshot> confirmed = world_.createSnapshot();
    if (!confirmed) return confirmed.error();
    for (int frame = 0; frame < 6; ++frame) {
      if (Result<> stepped = playFrame(kSteps + world_.stepCount()); !stepped) return stepped;
    }
    const auto restored = world_.restoreSnapshot(*confirmed, {.mode = Restore::Exact});
    return restored ? Result<>() : restored.error();
  }

  PhysicsWorld& world_;
  std::vector<CastHit> hits_;
  std::vector<OverlapHit> overlaps_;
  std::uint64_t seen_{};
  std::size_t mostJoints_{}, mostFields_{}, characterSteps_{}, wheelSteps_{};
  std::size_t terrainEdits_{}, terrainContacts_{}, hitCount_{}, splashes_{}, rigs_{};
};

}  // namespace

Result<Outcome> play(const AdapterFactory& make) {
  Result<PhysicsWorld> world = emptyWorld(make);
  if (!world) return world.error();
  Game game(*world);
  game.build();
  if (const Result<> played = game.playUntil(kSteps / 2); !played) return played.error();
  const Result<Snapshot> midway = world->createSnapshot();
  if (!midway) return midway.error();
  if (const Result<> played = game.playUntil(kSteps); !played) return played.error();
  if (const char* part = game.neglected())
    return Error{ErrorCode::InvalidState, std::string("the game has hardly used ") + part};
  return Outcome{game.seen(), world->stateHash(), midway->toBytes()};
}

Result<std::uint64_t> resume(const AdapterFactory& make, std::span<const std::byte> midway) {
  const Result<Snapshot> snapshot = Snapshot::fromBytes(midway);
  if (!snapshot) return snapshot.error();
  Result<PhysicsWorld> world = emptyWorld(make);
  if (!world) return world.error();
  const auto restored = world->restoreSnapshot(*snapshot, {.mode = Restore::Exact});
  if (!restored) return restored.error();
  if (const Result<> played = Game(*world).playUntil(kSteps); !played) return played.error();
  return world->stateHash();
}

std::uint64_t mix(std::uint64_t hash, std::span<const std::byte> bytes) {
  for (const std::byte byte : bytes)
    hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3U;
  return hash;
}

}  // namespace keel::golden
