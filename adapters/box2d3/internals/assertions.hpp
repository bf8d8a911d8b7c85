// A Box2D that was built with assertions stops the program at a shape beyond 100 km, and at the
// numbers of a body that a joint has thrown. It goes on correctly from both, and Keel allows the
// first and undoes the second. So within the adapter's own calls, those assertions are passed over.
#pragma once

namespace keel::box2d3 {

/// Puts the adapter's assertion handler in front of the process's, the first time that it is
/// called.
void filterAssertionsOnce();

/// Marks this thread's calls into Box2D as the adapter's, for as long as it lives.
class Tolerance {
 public:
  Tolerance();
  Tolerance(const Tolerance&) = delete;
  Tolerance& operator=(const Tolerance&) = delete;
  ~Tolerance();
};

}  // namespace keel::box2d3
