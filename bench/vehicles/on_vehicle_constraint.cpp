// The fleet on Jolt's VehicleConstraint, with no Keel in between and Jolt's default settings.
#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

#include "../jolt_layers.hpp"
#include "../simulation.hpp"
#include "scenes/car.hpp"
#include "traffic.hpp"

namespace keel::bench {
namespace {

// Jolt's types are registered already, by the world of Keel's own fleet.
class JoltFleet final : public Fleet {
 public:
  JoltFleet(const Lot& lot, bool round) {
    system_.Init(256, 0, 1024, 1024, layers_, layerFilter_, pairFilter_);
    addGround(lot);
    if (round) {
      tester_ = new JPH::VehicleCollisionTesterCastCylinder(kMovingLayer);
    } else {
      tester_ = new JPH::VehicleCollisionTesterRay(kMovingLayer);
    }
    for (const Vec3 place : lot.places) addCar(place);
    system_.OptimizeBroadPhase();
  }

  JoltFleet(const JoltFleet&) = delete;
  JoltFleet& operator=(const JoltFleet&) = delete;

  ~JoltFleet() override {
    for (const auto& car : cars_) system_.RemoveConstraint(car);
  }

  float step(float speed) override {
    float sum = 0;
    for (const auto& car : cars_) {
      const float now = car->GetVehicleBody()->GetLinearVelocity().Length();
      static_cast<JPH::WheeledVehicleController*>(car->GetController())
          ->SetDriverInput(throttleFor(speed, now), circlingAt(speed), 0, 0);
      sum += now;
    }
    system_.Update(kStepSeconds, 1, &temp_, &jobs_);
    return sum / static_cast<float>(cars_.size());
  }

 private:
  void addGround(const Lot& lot) {
    JPH::RefConst<JPH::Shape> shape = new JPH::BoxShape({kLotHalfWidth, 1, kLotHalfWidth});
    if (lot.hills) {
      shape = JPH::HeightFieldShapeSettings(lot.hills->heights.data(),
                                            {-kLotHalfWidth, 1, -kLotHalfWidth}, {2, 1, 2},
                                            lot.hills->rows)
                  .Create()
                  .Get();
    }
    JPH::BodyCreationSettings ground(shape, {0, -1, 0}, JPH::Quat::sIdentity(),
                                     JPH::EMotionType::Static, kStaticLayer);
    ground.mFriction = 1;
    system_.GetBodyInterfaceNoLock().CreateAndAddBody(ground, JPH::EActivation::DontActivate);
  }

  void addCar(Vec3 place) {
    const BodyDesc desc = scenes::carBody(Dimension::Three, place);
    JPH::BodyCreationSettings settings(
        new JPH::BoxShape(toJolt(desc.colliders[0].shape.as<Box>()->halfExtents)),
        toJolt(desc.position), JPH::Quat::sIdentity(), JPH::EMotionType::Dynamic, kMovingLayer);
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    settings.mMassPropertiesOverride.mMass = *desc.mass;
    settings.mLinearDamping = 0;
    JPH::Body* body = system_.GetBodyInterfaceNoLock().CreateBody(settings);
    system_.GetBodyInterfaceNoLock().AddBody(body->GetID(), JPH::EActivation::Activate);

    JPH::VehicleConstraintSettings car;
    car.mForward = JPH::Vec3::sAxisX();
    for (const WheelDesc& each : scenes::car({}).wheels) {
      auto* wheel = new JPH::WheelSettingsWV;
      wheel->mPosition = toJolt(each.position + Vec3{0, 0.35F});
      wheel->mWheelForward = car.mForward;
      wheel->mRadius = each.radius;
      wheel->mWidth = 0.22F;
      wheel->mSuspensionMinLength = 0.2F;
      wheel->mMaxSteerAngle = each.position.x > 0 ? 0.6F : 0;
      car.mWheels.push_back(wheel);
    }
    auto* controller = new JPH::WheeledVehicleControllerSettings;
    for (const int left : {0, 2}) {
      JPH::VehicleDifferentialSettings& axle = controller->mDifferentials.emplace_back();
      axle.mLeftWheel = left;
      axle.mRightWheel = left + 1;
      axle.mEngineTorqueRatio = 0.5F;
      JPH::VehicleAntiRollBar& bar = car.mAntiRollBars.emplace_back();
      bar.mLeftWheel = left;
      bar.mRightWheel = left + 1;
    }
    car.mController = controller;

    const auto& made = cars_.emplace_back(new JPH::VehicleConstraint(*body, car));
    made->SetVehicleCollisionTester(tester_);
    system_.AddConstraint(made);
    system_.AddStepListener(made);
  }

  Layers layers_;
  JPH::ObjectVsBroadPhaseLayerFilter layerFilter_;
  JPH::ObjectLayerPairFilter pairFilter_;
  JPH::TempAllocatorImpl temp_{8 << 20};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem system_;
  JPH::Ref<JPH::VehicleCollisionTester> tester_;
  std::vector<JPH::Ref<JPH::VehicleConstraint>> cars_;
};

}  // namespace

std::unique_ptr<Fleet> onVehicleConstraint(const Lot& lot, bool round) {
  return std::make_unique<JoltFleet>(lot, round);
}

}  // namespace keel::bench
