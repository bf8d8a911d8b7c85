// Times a crowd of 500 beside DetourCrowd, as it comes, on a mesh that Recast bakes of the same
// level. The two take their ticks in turn, and the characters' moves are not timed.
#include "keel/nav/crowd.hpp"

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <memory>

#include "../timing.hpp"
#include "keel/jolt.hpp"
#include "keel/keel.hpp"
#include "keel/triangulate.hpp"

namespace keel {
namespace {

constexpr int kAgents = 500;
constexpr int kTicks = 900;
constexpr float kDt = 1.0F / 60;
constexpr float kSpeed = 3;
constexpr float kRadius = 0.31F;
constexpr float kHeight = 1.8F;

struct Block {
  Vec3 position{}, halfExtents{};
};

// A hall 64 m square, with pillars.
std::vector<Block> hall() {
  std::vector<Block> blocks{{{0, -0.5F, 0}, {32, 0.5F, 32}}};
  for (float x = -8; x <= 8; x += 8) {
    for (float z = -24; z <= 24; z += 8) blocks.push_back({{x, 1.5F, z}, {0.75F, 1.5F, 0.75F}});
  }
  return blocks;
}

// Half start on each side, and all cross to the other.
Vec3 startOf(int agent) {
  const int rank = agent / 2 / 36;
  return {(agent % 2 == 0 ? 1.0F : -1.0F) * (12 + 1.5F * static_cast<float>(rank)), 0,
          1.5F * static_cast<float>(agent / 2 % 36) - 26};
}

Vec3 goalOf(int agent) { return {-startOf(agent).x, 0, startOf(agent).z}; }

std::array<float, 3> numbersOf(Vec3 v) { return {v.x, v.y, v.z}; }

// Recast's usual steps, in one tile, with the cells that Keel chooses for this character.
void bakeWithRecast(dtNavMesh& mesh) {
  constexpr float kCell = kRadius / 2;
  constexpr float kVoxel = 0.05F;
  constexpr int kSide = 420;
  constexpr int kClimb = 6;
  constexpr int kTall = 36;
  const std::array low{-32.5F, -1.0F, -32.5F};
  const std::array high{low[0] + kSide * kCell, 5.0F, low[2] + kSide * kCell};
  rcContext context(false);
  rcHeightfield voxels;
  rcCreateHeightfield(&context, voxels, kSide, kSide, low.data(), high.data(), kCell, kVoxel);
  for (const Block& block : hall()) {
    const TriangleMesh box = triangulate(Box{block.halfExtents}).value();
    for (std::size_t at = 0; at < box.indices.size(); at += 3) {
      const auto corner = [&](std::size_t n) {
        return block.position + box.vertices[box.indices[at + n]];
      };
      const bool isFloor =
          block.position.y < 0 && cross(corner(1) - corner(0), corner(2) - corner(0)).y > 0;
      rcRasterizeTriangle(&context, numbersOf(corner(0)).data(), numbersOf(corner(1)).data(),
                          numbersOf(corner(2)).data(), isFloor ? RC_WALKABLE_AREA : RC_NULL_AREA,
                          voxels, kClimb);
    }
  }
  rcCompactHeightfield floors;
  rcContourSet outlines;
  rcPolyMesh polygons;
  rcBuildCompactHeightfield(&context, kTall, kClimb, voxels, floors);
  rcErodeWalkableArea(&context, 2, floors);
  rcBuildDistanceField(&context, floors);
  rcBuildRegions(&context, floors, 0, 64, 400);
  rcBuildContours(&context, floors, 1.3F, 80, outlines);
  rcBuildPolyMesh(&context, outlines, DT_VERTS_PER_POLYGON, polygons);
  std::fill_n(polygons.flags, polygons.npolys, 1);

  dtNavMeshCreateParams params{};
  params.verts = polygons.verts;
  params.vertCount = polygons.nverts;
  params.polys = polygons.polys;
  params.polyFlags = polygons.flags;
  params.polyAreas = polygons.areas;
  params.polyCount = polygons.npolys;
  params.nvp = polygons.nvp;
  std::copy_n(polygons.bmin, 3, params.bmin);
  std::copy_n(polygons.bmax, 3, params.bmax);
  params.cs = kCell;
  params.ch = kVoxel;
  params.buildBvTree = true;
  unsigned char* bytes = nullptr;
  int size = 0;
  dtCreateNavMeshData(&params, &bytes, &size);
  mesh.init(bytes, size, DT_TILE_FREE_DATA);
}

class BareCrowd {
 public:
  // The ranges and flags are those of Recast's demo.
  BareCrowd() {
    bakeWithRecast(mesh_);
    crowd_.init(kAgents, kRadius, &mesh_);
    dtCrowdAgentParams params{};
    params.radius = kRadius;
    params.height = kHeight;
    params.maxAcceleration = 8;
    params.maxSpeed = kSpeed;
    params.collisionQueryRange = 12 * kRadius;
    params.pathOptimizationRange = 30 * kRadius;
    params.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE |
                         DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
    for (int agent = 0; agent < kAgents; ++agent) {
      dtPolyRef polygon = 0;
      std::array<float, 3> goal{};
      crowd_.getNavMeshQuery()->findNearestPoly(numbersOf(goalOf(agent)).data(),
                                                crowd_.getQueryExtents(), crowd_.getFilter(0),
                                                &polygon, goal.data());
      crowd_.requestMoveTarget(crowd_.addAgent(numbersOf(startOf(agent)).data(), &params), polygon,
                               goal.data());
    }
  }

  double tick() {
    return bench::secondsFor([this] { crowd_.update(kDt, nullptr); });
  }

  Vec3 positionOf(int agent) {
    const float* at = crowd_.getAgent(agent)->npos;
    return {at[0], at[1], at[2]};
  }

 private:
  dtNavMesh mesh_;
  dtCrowd crowd_;
};

class KeelCrowd {
 public:
  KeelCrowd() {
    for (const Block& block : hall()) {
      world_.addBody(
          {.position = block.position, .colliders = {{.shape = Box{block.halfExtents}}}});
    }
    mesh_.update(world_).value();
    for (int agent = 0; agent < kAgents; ++agent) {
      characters_.push_back(world_.addCharacter({.position = startOf(agent)}).value());
      crowd_.add(characters_.back().id(), kSpeed);
      crowd_.setGoal(mesh_, characters_.back().id(), goalOf(agent));
    }
  }

  double tick() {
    std::span<const nav::CrowdMove> moves;
    const double seconds =
        bench::secondsFor([&] { moves = crowd_.steer(world_, mesh_, kDt).value(); });
    for (const nav::CrowdMove& move : moves) {
      world_.character(move.character).moveAndSlide(move.velocity + Vec3{0, -1, 0}, kDt);
    }
    world_.step(kDt);
    return seconds;
  }

  Vec3 positionOf(int agent) const {
    return characters_[static_cast<std::size_t>(agent)].position();
  }

 private:
  PhysicsWorld world_ = PhysicsWorld::create(makeJoltAdapter()).value();
  nav::NavMesh mesh_ = nav::NavMesh::bake(world_).value();
  nav::Crowd crowd_;
  std::vector<Character> characters_;
};

// The distance that is left shows that each side did the work.
void crowd(benchmark::State& state) {
  for ([[maybe_unused]] auto round : state) {
    BareCrowd bare;
    KeelCrowd ours;
    double bareSeconds = 0;
    double ourSeconds = 0;
    for (int tick = 0; tick < kTicks; ++tick) {
      bareSeconds += bare.tick();
      ourSeconds += ours.tick();
    }
    state.SetIterationTime(ourSeconds / kTicks);
    state.counters["detour_ms"] = 1e3 * bareSeconds / kTicks;
    state.counters["ratio"] = ourSeconds / bareSeconds;
    for (int agent = 0; agent < kAgents; ++agent) {
      state.counters["left_m"] += length(ours.positionOf(agent) - goalOf(agent)) / kAgents;
      state.counters["detour_left_m"] += length(bare.positionOf(agent) - goalOf(agent)) / kAgents;
    }
  }
}

BENCHMARK(crowd)->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace keel
