// Two peers play one game over a slow link, with input delay and rollback.
//
// Each peer guesses that the other's input has not changed. When the real one arrives and differs,
// it rolls back to that frame and plays forward again. Everything that the game knows is in the
// physics world, so the snapshot is the whole of its state.
#include <algorithm>
#include <array>
#include <cstdio>
#include <deque>
#include <keel/box2d.hpp>
#include <keel/keel.hpp>
#include <vector>

constexpr std::uint64_t kFrames = 600;
constexpr std::uint64_t kInputDelay = 2;  // frames from a key press to its effect
constexpr std::uint64_t kLatency = 6;     // frames that a message takes
constexpr std::uint64_t kLifetime = 45;   // frames that a projectile lasts

struct Input {
  float push{};
  bool fire{};

  bool operator==(const Input&) const = default;
};

struct Message {
  std::uint64_t arrival{}, frame{};
  Input input{};
};

class Peer {
 public:
  explicit Peer(std::size_t self) : self_(self) {
    world_.addBody({.position = {0, -1}, .colliders = {{.shape = keel::Rectangle{{200, 1}}}}});
    for (std::size_t side = 0; side < 2; ++side) {
      tanks_[side] = *world_.addBody({.type = keel::BodyType::Dynamic,
                                      .position = {side == 0 ? -6.0F : 6.0F, 0.5F},
                                      .colliders = {{.shape = keel::Rectangle{{0.8F, 0.5F}}}}});
      inputs_[side].resize(kInputDelay);
    }
  }

  void press(Input input) { inputs_[self_].push_back(input); }

  void receive(const Message& message) {
    const Input guess = inputOf(1 - self_, message.frame);
    inputs_[1 - self_].push_back(message.input);
    if (message.frame >= world_.stepCount() || guess == message.input) return;
    const std::uint64_t present = world_.stepCount();
    history_.rollBack(world_, message.frame).value();
    ++rollbacks;
    while (world_.stepCount() < present) advance();
  }

  void advance() {
    const std::uint64_t frame = world_.stepCount();
    if (!history_.capture(world_)) return;
    for (std::size_t side = 0; side < 2; ++side) control(side, inputOf(side, frame));
    world_.step(1.0F / 60);
    removeSpentProjectiles();
    hashes.resize(frame);
    hashes.push_back(world_.stateHash());
  }

  std::vector<std::uint64_t> hashes;  // of each frame, as it was last played
  int rollbacks{};

 private:
  Input inputOf(std::size_t side, std::uint64_t frame) const {
    const std::vector<Input>& known = inputs_[side];
    return frame < known.size() ? known[frame] : Input{.push = known.back().push};
  }

  // A projectile's user data is the frame on which it dies.
  void control(std::size_t side, Input input) {
    const keel::RigidBody tank = world_.body(tanks_[side]);
    tank.applyForce({input.push, 0});
    if (!input.fire) return;
    const float facing = side == 0 ? 1 : -1;
    world_.addBody({.type = keel::BodyType::Dynamic,
                    .position = tank.position() + keel::Vec3{facing * 1.3F, 0.4F},
                    .linearVelocity = {facing * 40, 1},
                    .ccd = keel::CcdMode::Swept,
                    .lockRotation = {.z = true},
                    .userData = world_.stepCount() + kLifetime,
                    .colliders = {{.shape = keel::Circle{0.1F}}}});
  }

  void removeSpentProjectiles() {
    for (const keel::CollisionStart& hit : world_.events<keel::CollisionStart>()) {
      if (hit.b.bodyUserData != 0) world_.removeBody(hit.b.body);
    }
    for (const keel::BodyId id : world_.bodies()) {
      if (world_.body(id).userData() == world_.stepCount()) world_.removeBody(id);
    }
  }

  std::size_t self_;
  keel::PhysicsWorld world_{*keel::PhysicsWorld::create(keel::makeBox2dAdapter())};
  keel::SnapshotRing history_{kLatency + 1};
  std::array<keel::BodyId, 2> tanks_;
  std::array<std::vector<Input>, 2> inputs_;  // by side and frame
};

int main() {
  std::array peers{Peer(0), Peer(1)};
  std::array<std::deque<Message>, 2> inboxes;

  // After the last frame, only what is still on its way arrives.
  for (std::uint64_t now = 0; now < kFrames + kLatency; ++now) {
    for (std::size_t side = 0; side < 2; ++side) {
      std::deque<Message>& inbox = inboxes[side];
      for (; !inbox.empty() && inbox.front().arrival <= now; inbox.pop_front())
        peers[side].receive(inbox.front());
      if (now >= kFrames) continue;

      const Input input{.push = now / (31 + 9 * side) % 2 == 0 ? 12.0F : -12.0F,
                        .fire = now % (11 + 6 * side) == 0};
      peers[side].press(input);
      inboxes[1 - side].push_back({now + kLatency, now + kInputDelay, input});
      peers[side].advance();
    }
  }

  const bool inSync = peers[0].hashes.size() == kFrames && peers[0].hashes == peers[1].hashes;
  std::printf("%zu frames, with %d and %d rollbacks: %s\n", peers[0].hashes.size(),
              peers[0].rollbacks, peers[1].rollbacks,
              inSync ? "every hash agrees" : "the peers parted");
  return inSync && std::min(peers[0].rollbacks, peers[1].rollbacks) > 0 ? 0 : 1;
}
