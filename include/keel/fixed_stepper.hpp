// Turns frames of any length into steps of one length.
#pragma once

namespace keel {

/// Accumulates frame time and spends it in whole steps.
///
/// A frame may take no step or several. A world's events and moved bodies last one step, so read
/// them inside `stepOnce`, or use listeners and a `PoseInterpolator`. Forces last one step too.
class FixedStepper {
 public:
  /// `dt` is in seconds. The stepper never steps unless `dt` is finite and positive and
  /// `maxStepsPerFrame` is at least 1.
  explicit FixedStepper(double dt = 1.0 / 60, int maxStepsPerFrame = 5);

  /// Calls `stepOnce(float dt)` once for each whole step that has accumulated, up to the cap, and
  /// returns how many that was. A frame time that is negative or not finite counts as 0.
  template <class F>
  int advance(double frameSeconds, F&& stepOnce) {
    const int steps = takeSteps(frameSeconds);
    for (int step = 0; step < steps; ++step) stepOnce(dt());
    return steps;
  }

  float dt() const { return static_cast<float>(dt_); }

  /// The time left over, as a fraction of a step from 0 up to 1: how far to interpolate when
  /// drawing.
  float alpha() const;

  /// The seconds skipped so far because frames needed more steps than the cap.
  double droppedTime() const { return droppedTime_; }

 private:
  int takeSteps(double frameSeconds);

  double dt_;
  int maxStepsPerFrame_;
  double remainder_{};
  double droppedTime_{};
};

}  // namespace keel
