#include "physics/ordinary_scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "../../scenes/car.hpp"
#include "keel/portable_math.hpp"
#include "keel/triangulate.hpp"

namespace keel::physics {
namespace {

constexpr float kSmallestProp = 0.02F;
constexpr std::uint32_t kSamples = 33;

// Call the members that draw numbers only where C++ fixes the order, as in braces.
class Generator {
 public:
  Generator(PhysicsWorld& world, std::uint64_t seed)
      : world_(world), planar_(world.options().dimension == Dimension::Two), random_(seed) {}

  OrdinaryScene build() {
    scene_.dt = 1 / std::array{30.0F, 60.0F, 60.0F, 60.0F, 120.0F}[below(5)];

    // Half of the scenes have props of all sizes, and the others of one order of magnitude.
    const bool isMixed = below(2) == 0;
    const float least = isMixed ? 0 : number(0, 2);
    const float most = isMixed ? 3 : least + 1;
    const bool hasActors = most > 1.3F;
    reach_ = std::max(1.5F * kSmallestProp * tenToThe(most), hasActors ? 8.0F : 0.5F);
    addGround();
    if (hasActors) addActors();
    for (std::size_t count = 3 + below(20); count > 0; --count) addProp(number(least, most));
    return scene_;
  }

 private:
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(random_() % count); }

  float number(float low, float high) {
    return low + (high - low) * static_cast<float>(random_() >> 40) / (1 << 24);
  }

  Vec3 vector(float size) {
    const Vec3 all{number(-size, size), number(-size, size), number(-size, size)};
    return {all.x, all.y, planar_ ? 0 : all.z};
  }

  // It is close to a power of ten, and the same on every platform.
  static float tenToThe(float exponent) {
    float value = 1 + exponent * 2.302585F / 1024;
    for (int squaring = 0; squaring < 10; ++squaring) value *= value;
    return value;
  }

  Shape box(Vec3 half) const {
    return planar_ ? Shape(Rectangle{{half.x, half.y}}) : Shape(Box{half});
  }

  Shape ball(float radius) const { return planar_ ? Shape(Circle{radius}) : Shape(Sphere{radius}); }

  // The hills are at most about 25 degrees steep.
  HeightField hills() {
    const std::array waves{number(0.1F, 0.6F), number(0.1F, 0.6F), number(0, 6), number(0, 6)};
    const float height = number(0, 0.3F) * reach_ / 16;
    HeightField field{kSamples, planar_ ? 1 : kSamples, {}, {2 * reach_, 1, 2 * reach_}};
    for (std::uint32_t at = 0; at < field.columns * field.rows; ++at) {
      const std::uint32_t row = at / kSamples;
      const float along = waves[0] * static_cast<float>(at % kSamples) + waves[2];
      const float across = waves[1] * static_cast<float>(row) + waves[3];
      field.heights.push_back(height *
                              (portable::sin(along) / waves[0] + portable::sin(across) / waves[1]));
    }
    return field;
  }

  ColliderDesc tiles() {
    const float size = 2 * reach_ / kSamples;
    std::vector<std::uint8_t> cells(std::size_t{3} * kSamples, 1);
    for (std::size_t at = 0; at < kSamples; ++at)
      cells[at] = static_cast<std::uint8_t>(below(8) % 4);
    return {TileMap{kSamples, 3, cells, {size, size}, {{}, {0, 1}, {1, 0}}}, {{-reach_, 0}}};
  }

  ColliderDesc groundOfKind(std::size_t kind) {
    if (kind == 0) return {box({reach_, 0.5F, reach_}), {{0, -0.5F}}};
    if (planar_ && kind == 1) return tiles();
    const HeightField field = hills();
    if (!planar_) return {kind == 1 ? Shape(field) : Shape(triangulate(field).value())};
    Polyline line;
    for (const float height : field.heights) {
      const auto at = static_cast<float>(line.points.size());
      line.points.push_back({reach_ * (2 * at / (kSamples - 1) - 1), height});
    }
    return {line};
  }

  void addGround() {
    scene_.ground = *world_.addBody({.name = "ground", .colliders = {groundOfKind(below(3))}});
    BodyDesc walls{.name = "walls"};
    const float half = reach_ + 500;
    for (const float side : {-reach_ - 0.45F, reach_ + 0.45F}) {
      walls.colliders.push_back({box({0.5F, half, reach_ + 1}), {{side, 0, 0}}});
      if (!planar_) walls.colliders.push_back({box({reach_ + 1, half, 0.5F}), {{0, 0, side}}});
    }
    world_.addBody(walls).value();
  }

  // Returns a place above the ground where a ball of this radius touches nothing.
  Vec3 freePlace(float radius, float spread) {
    Vec3 place = vector(std::max(spread * (reach_ - radius - 0.1F), 0.0F));
    place.y = *groundHeight(world_, scene_.ground, place) + radius;
    std::vector<OverlapHit> hits;
    do {
      place.y += radius * number(0.05F, 0.5F);
      world_.overlapSphere(place, radius, hits);
    } while (!hits.empty());
    return place;
  }

  Shape solid(float radius) {
    const Vec3 half = Vec3{1, number(0.2F, 1), number(0.2F, 1)} * radius;
    switch (below(planar_ ? 5 : 7)) {
      case 0: return ball(radius);
      case 1: return Capsule{half.y * 0.8F, radius - half.y * 0.8F};
      case 2: {
        std::vector<Vec3> points;
        for (int at = 0; at < (planar_ ? 6 : 12); ++at) {
          const float angle = kPi / 3 * (static_cast<float>(at) + number(-0.3F, 0.3F));
          const float depth = planar_ ? 0 : (at < 6 ? half.z : -half.z) * number(0.6F, 1);
          points.push_back({radius * portable::cos(angle), half.y * portable::sin(angle), depth});
        }
        return planar_ ? Shape(Polygon{points}) : Shape(ConvexHull{points});
      }
      case 5: return Cylinder{half.y, radius};
      case 6: return Cone{radius, half.y};
      default: return box(half);
    }
  }

  // `magnitude` is from 0 for the smallest prop to 3 for the largest. Larger ones tend to be
  // heavier.
  void addProp(float magnitude) {
    const float radius = kSmallestProp / 2 * tenToThe(magnitude);
    const Vec3 axis = planar_ ? Vec3{0, 0, 1} : normalized(vector(1));
    BodyDesc prop{.type = BodyType::Dynamic,
                  .position = freePlace(radius * (planar_ ? 1.42F : 1.74F), number(0.1F, 1)),
                  .rotation = Quat::fromAxisAngle(axis, below(3) == 0 ? 0 : number(-kPi, kPi)),
                  .mass = tenToThe(0.6F * magnitude + number(0, 1.2F)),
                  .colliders = {{.shape = solid(radius)}}};
    if (below(6) == 0 && radius > kSmallestProp) {
      const Vec3 apart{radius / 2};
      prop.colliders = {{solid(radius / 2), {apart}}, {solid(radius / 2), {-apart}}};
    }
    if (below(4) == 0) prop.colliders[0].restitution = number(0, 0.7F);
    if (below(4) == 0) prop.colliders[0].friction = number(0.1F, 1);
    if (below(4) == 0) prop.linearVelocity = vector(10);
    if (below(4) == 0) prop.angularVelocity = axis * number(-1, 1) * std::min(10.0F, 5 / radius);
    prop.name = std::string(toString(prop.colliders[0].shape.type()));
    scene_.props.push_back(*world_.addBody(prop));
  }

  // It starts at an angle, and swings.
  void addChain() {
    const std::size_t links = 3 + below(10);
    const float link = number(0.15F, 0.5F);
    const float linkMass = number(1, 5);
    const float span = link * static_cast<float>(links) + 0.7F;
    const Quat turn = Quat::fromAngle(number(-1.5F, 1.5F));
    const Vec3 down = turn * Vec3{0, -1};
    Vec3 joint = freePlace(span / 2, 1) - down * (span / 2 - 0.1F);
    BodyId last;
    for (std::size_t at = 0; at <= links; ++at, joint += down * link) {
      const bool isLoad = at == links;
      const RigidBody body = *world_.addBody(
          {.name = isLoad ? "load" : "link",
           .type = BodyType::Dynamic,
           .position = joint + down * (isLoad ? 0.3F : link / 2),
           .rotation = turn,
           .mass = isLoad ? linkMass * tenToThe(number(0, 2.3F)) : linkMass,
           .colliders = {{isLoad ? ball(0.25F) : Shape(Capsule{link / 8, link * 0.35F})}}});
      const JointKind kind = planar_ ? JointKind(HingeJoint{}) : JointKind(SphericalJoint{});
      world_.addJoint({.bodyA = body, .bodyB = last, .kind = kind, .anchor = joint}).value();
      scene_.props.push_back(last = body);
    }
  }

  void addActors() {
    if (below(3) == 0) {
      const Vec3 place = freePlace(2.3F, 1) - Vec3{0, scenes::kCarHeight};
      const RigidBody chassis =
          *world_.addBody(scenes::carBody(*world_.options().dimension, place, 1, 1000));
      world_.addVehicle(scenes::car(chassis)).value();
      scene_.props.push_back(chassis);
      scene_.driving = {.throttle = number(-1, 1), .steering = number(-1, 1)};
    }
    for (std::size_t count = below(3); count > 0; --count) {
      world_.addCharacter({.name = "walker", .position = freePlace(1, 1) - Vec3{0, 0.9F}}).value();
      const Vec3 walk = vector(4);
      scene_.walks.push_back({walk.x, 0, walk.z});
    }
    for (std::size_t count = below(5); count > 2; --count) addChain();
  }

  PhysicsWorld& world_;
  bool planar_;
  std::mt19937_64 random_;
  float reach_{};  // half the arena's width
  OrdinaryScene scene_;
};

}  // namespace

OrdinaryScene buildOrdinaryScene(PhysicsWorld& world, std::uint64_t seed) {
  return Generator(world, seed).build();
}

std::optional<float> groundHeight(const PhysicsWorld& world, BodyId ground, Vec3 point) {
  const QueryFilter onlyGround{
      .predicate = [ground](const Party& on) { return on.body == ground; }};
  const std::optional<CastHit> hit = world.raycast({{point.x, 50, point.z}, {0, -1}}, onlyGround);
  return hit ? std::optional(hit->point.y) : std::nullopt;
}

}  // namespace keel::physics
