// 100 cars on Keel, beside the same on Jolt's VehicleConstraint.
#include "traffic.hpp"

#include <cmath>

#include "../figures.hpp"
#include "../solvers.hpp"
#include "../timing.hpp"
#include "scenes/car.hpp"

namespace keel::bench {
namespace {

class KeelFleet final : public Fleet {
 public:
  explicit KeelFleet(const Lot& lot) {
    world_.addBody({.position = {0, lot.hills ? 0.0F : -1.0F},
                    .colliders = {{.shape = lot.hills ? Shape(*lot.hills)
                                                      : Box{{kLotHalfWidth, 1, kLotHalfWidth}},
                                   .friction = 1.0F}}});
    for (const Vec3 place : lot.places)
      cars_.push_back(*world_.addVehicle(
          scenes::car(*world_.addBody(scenes::carBody(Dimension::Three, place)))));
  }

  float step(float speed) override {
    float sum = 0;
    for (const Vehicle car : cars_) {
      const float now = car.speed();
      car.setInput({.throttle = throttleFor(speed, now), .steering = circlingAt(speed)});
      sum += now;
    }
    world_.step(kStepSeconds);
    return sum / static_cast<float>(cars_.size());
  }

 private:
  PhysicsWorld world_ = PhysicsWorld::create(makeJoltAdapter()).value();
  std::vector<Vehicle> cars_;
};

Lot lotOf(bool hilly) {
  constexpr std::uint32_t kSamples = 513;
  const auto heightAt = [hilly](float x, float z) {
    return hilly ? 0.6F * std::sin(x / 7) * std::cos(z / 9) : 0;
  };
  Lot lot;
  if (hilly) lot.hills = {kSamples, kSamples, {}, {2 * kLotHalfWidth, 1, 2 * kLotHalfWidth}};
  for (std::uint32_t row = 0; hilly && row < kSamples; ++row) {
    for (std::uint32_t column = 0; column < kSamples; ++column) {
      lot.hills->heights.push_back(heightAt(2 * static_cast<float>(column) - kLotHalfWidth,
                                            2 * static_cast<float>(row) - kLotHalfWidth));
    }
  }
  for (int row = -5; row < 5; ++row) {
    for (int column = -5; column < 5; ++column) {
      const Vec3 place{80 * static_cast<float>(column), 0, 80 * static_cast<float>(row)};
      lot.places.push_back(place + Vec3{0, heightAt(place.x, place.z) + 0.2F});
    }
  }
  return lot;
}

// The three fleets take their steps in turn, so that they meet the same noise.
void measureTraffic(Figures& figures, bool hilly, float speed) {
  constexpr int kWarmSteps = 600;
  constexpr int kSteps = 400;
  const Lot lot = lotOf(hilly);
  const std::array<std::unique_ptr<Fleet>, 3> fleets{std::make_unique<KeelFleet>(lot),
                                                     onVehicleConstraint(lot, true),
                                                     onVehicleConstraint(lot, false)};
  std::array<std::vector<double>, 3> times;
  for (int step = -kWarmSteps; step < kSteps; ++step) {
    for (std::size_t side = 0; side < fleets.size(); ++side) {
      float reached = 0;
      const double seconds = secondsFor([&] { reached = fleets[side]->step(speed); });
      if (step < 0) continue;
      times[side].push_back(seconds);
      if (std::abs(reached - speed) > speed / 4) return figures.fail("a fleet is off its pace");
    }
  }
  figures.add("step, ms", 1e3 * median(times[0]));
  figures.add("to Jolt's with cylinders", median(times[0]) / median(times[1]), atMost(1.1));
  figures.add("to Jolt's with rays", median(times[0]) / median(times[2]), atMost(1.1));
}

}  // namespace

void registerTraffic() {
  for (const bool hilly : {false, true}) {
    for (const int speed : {10, 25}) {
      addBenchmark(
          std::string("vehicles/") + (hilly ? "hills/" : "flat/") + std::to_string(speed),
          [=](Figures& figures) { measureTraffic(figures, hilly, static_cast<float>(speed)); });
    }
  }
}

}  // namespace keel::bench
