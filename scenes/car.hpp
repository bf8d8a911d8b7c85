// A car of 1,400 kg that faces along X, with its wheels on y = 0. It serves both dimensions.
#pragma once

#include <keel/body_desc.hpp>
#include <keel/options.hpp>
#include <keel/vehicle_desc.hpp>

namespace keel::scenes {

inline constexpr float kCarHeight = 0.63F;  ///< Of the chassis's centre.
inline constexpr float kCarWheelbase = 2.6F;

/// `size` multiplies every length.
inline BodyDesc carBody(Dimension dimension, Vec3 place = {}, float size = 1, float mass = 1400) {
  const Vec3 half = Vec3{2, 0.25F, 0.9F} * size;
  return {.name = "car",
          .type = BodyType::Dynamic,
          .position = place + Vec3{0, kCarHeight * size},
          .mass = mass,
          .colliders = {{.shape = dimension == Dimension::Two ? Shape(Rectangle{{half.x, half.y}})
                                                              : Shape(Box{half})}}};
}

/// The wheels are the front left, front right, rear left and rear right.
inline VehicleDesc car(BodyRef chassis, float size = 1) {
  VehicleDesc desc{.chassis = chassis};
  for (const float x : {kCarWheelbase / 2, -kCarWheelbase / 2}) {
    for (const float z : {-0.8F, 0.8F})
      desc.wheels.push_back({.position = Vec3{x, -0.3F, z} * size, .radius = 0.33F * size});
  }
  return desc;
}

}  // namespace keel::scenes
