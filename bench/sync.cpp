// What keeping 100 moving entities or nodes in step costs, among 100,000 idle ones and among none.
#include <keel/keel.hpp>
#include <keel/scene/graph.hpp>
#include <string>
#include <utility>
#include <vector>

#include "figures.hpp"
#include "solvers.hpp"
#include "timing.hpp"

#ifdef KEEL_HAS_ENTT
#include <keel/ecs/binding.hpp>
#endif

namespace keel::bench {
namespace {

constexpr int kMoving = 100;
constexpr int kIdle = 100'000;
constexpr int kWarmUp = 4;
constexpr int kSteps = 40;
constexpr Vec3 kStride{0, 0.01F};

using MakeAdapter = std::unique_ptr<SolverAdapter> (*)();

class NodeHost {
 public:
  explicit NodeHost(PhysicsWorld& world) : graph_(world) {}

  void add(const BodyDesc& desc, Vec3 position) {
    const scene::Node node = *graph_.addNode({.transform = {position}, .body = desc});
    graph_.addBody(node);
    if (desc.type == BodyType::KinematicPosition) driven_.push_back(node);
  }

  void sync() {
    for (const scene::Node node : driven_) node.setTransform({node.transform().position + kStride});
    graph_.sync();
  }

  void publish() { graph_.publish(); }

 private:
  scene::Graph graph_;
  std::vector<scene::Node> driven_;
};

#ifdef KEEL_HAS_ENTT
class EntityHost {
 public:
  explicit EntityHost(PhysicsWorld& world) : binding_(registry_, world) {}

  void add(const BodyDesc& desc, Vec3 position) {
    const entt::entity entity = registry_.create();
    registry_.emplace<Pose>(entity, position);
    registry_.emplace<ecs::Body>(entity, desc);
    if (desc.type == BodyType::KinematicPosition) driven_.push_back(entity);
  }

  void sync() {
    for (const entt::entity entity : driven_) {
      registry_.patch<Pose>(entity, [](Pose& pose) { pose.position += kStride; });
    }
    binding_.sync();
  }

  void publish() { binding_.publish(); }

 private:
  entt::registry registry_;
  ecs::Binding<> binding_;
  std::vector<entt::entity> driven_;
};
#endif

// Whether the movers are neighbours in memory, or each has 1,000 idle ones on either side.
enum class Layout { Together, Scattered };

// Half of the movers are driven by the game and half by the solver. Half of the idle are static and
// half asleep.
template <class Host>
class Side {
 public:
  Side(MakeAdapter makeAdapter, int idle, Layout layout)
      : world_(*PhysicsWorld::create(makeAdapter(), {.gravity = kNoGravity})), host_(world_) {
    for (int column = 0; column < kMoving; ++column) {
      if (layout == Layout::Scattered) addMover(column);
      for (int row = 0; row < idle / kMoving; ++row) {
        BodyDesc desc = ball(row % 2 == 0 ? BodyType::Dynamic : BodyType::Static);
        desc.sleeping = true;
        host_.add(desc, {static_cast<float>(column), -static_cast<float>(row)});
      }
    }
    for (int column = 0; layout == Layout::Together && column < kMoving; ++column) addMover(column);
  }

  void sync() { time(&Host::sync); }
  void step() { world_.step(1.0F / 60); }
  void publish() { time(&Host::publish); }

  double takeSeconds() { return std::exchange(seconds_, 0); }
  bool onlyMoversMove() const { return world_.movedBodies().size() == kMoving; }

 private:
  BodyDesc ball(BodyType type) const {
    const bool planar = world_.options().dimension == Dimension::Two;
    return {.type = type, .colliders = {{planar ? Shape(Circle{0.4F}) : Shape(Sphere{0.4F})}}};
  }

  void addMover(int column) {
    BodyDesc desc = ball(column % 2 == 0 ? BodyType::Dynamic : BodyType::KinematicPosition);
    desc.linearVelocity = {0, 1};
    host_.add(desc, {static_cast<float>(column), 1});
  }

  // Reading the clock is a system call, so an empty interval is measured too, and taken off.
  void time(void (Host::*work)()) {
    threadSeconds();
    const double begin = threadSeconds();
    (host_.*work)();
    const double end = threadSeconds();
    seconds_ += (end - begin) - (threadSeconds() - end);
  }

  PhysicsWorld world_;
  Host host_;
  double seconds_{};
};

// Both worlds step before either publishes, so what a solver does to the caches meets both alike.
template <class Host>
void takeTurns(Side<Host>& a, Side<Host>& b, int steps) {
  for (int step = 0; step < steps; ++step) {
    for (const auto phase : {&Side<Host>::sync, &Side<Host>::step, &Side<Host>::publish}) {
      ((step % 2 == 0 ? a : b).*phase)();
      ((step % 2 == 0 ? b : a).*phase)();
    }
  }
}

template <class Host>
void measure(Figures& figures, MakeAdapter makeAdapter, Layout layout) {
  Side<Host> alone(makeAdapter, 0, layout);
  Side<Host> crowded(makeAdapter, kIdle, layout);
  takeTurns(alone, crowded, kWarmUp);
  alone.takeSeconds();
  crowded.takeSeconds();
  takeTurns(alone, crowded, kSteps);
  if (!alone.onlyMoversMove() || !crowded.onlyMoversMove()) {
    figures.fail("The wrong bodies moved.");
    return;
  }
  const double withNone = 1e6 * alone.takeSeconds() / kSteps;
  const double withIdle = 1e6 * crowded.takeSeconds() / kSteps;
  figures.add("alone_us", withNone);
  figures.add("crowded_us", withIdle);
  figures.add("ratio", withIdle / withNone, atMost(2));
}

}  // namespace

void registerSync(const SolverEntry& solver) {
  const auto add = [&solver](const std::string& name, auto run) {
    for (const Layout layout : {Layout::Together, Layout::Scattered}) {
      addBenchmark(
          name + solver.name + (layout == Layout::Together ? "/together" : "/scattered"),
          [&solver, run, layout](Figures& figures) { run(figures, solver.makeAdapter, layout); });
    }
  };
  add("sync_nodes/", measure<NodeHost>);
#ifdef KEEL_HAS_ENTT
  add("sync_entities/", measure<EntityHost>);
#endif
}

}  // namespace keel::bench
