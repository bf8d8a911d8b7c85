// A game's own Eigen, vectorised and under its usual name, beside the core's.
#include "keel/eigen.hpp"

#include "conformance/fixture.hpp"

namespace keel {
namespace {

using conformance::isNear;

TEST(EigenConversions, KeepEveryNumberInItsPlace) {
  const Quat q{0.1F, 0.2F, 0.3F, 0.4F};
  const Mat3 matrix{{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}};
  EXPECT_EQ(toEigen(Vec3{1, 2, 3}).z(), 3);
  EXPECT_EQ(toEigen(q).w(), q.w);
  EXPECT_EQ(toEigen(matrix)(0, 2), 3);
  EXPECT_EQ(fromEigen(toEigen(Vec3{1, 2, 3})), (Vec3{1, 2, 3}));
  EXPECT_EQ(fromEigen(toEigen(q)), q);
  EXPECT_EQ(fromEigen(toEigen(matrix)), matrix);
}

TEST(EigenConversions, APoseMovesAPointAlikeInBoth) {
  const Pose pose{{1, 2, 3}, Quat::fromAxisAngle({1, -2, 3}, 2)};
  const Vec3 point{4, 5, -6};
  EXPECT_THAT(fromEigen(toEigen(pose) * toEigen(point)), isNear(pose * point));
  EXPECT_THAT(fromEigen(toEigen(pose)) * point, isNear(pose * point));
}

TEST(EigenConversions, TakeDoublesExpressionsAndPlanarVectors) {
  EXPECT_EQ(fromEigen(Eigen::Vector2d(0.05, 1) * 2), (Vec3{0.1F, 2}));
  EXPECT_EQ(fromEigen(Eigen::Quaterniond::Identity()), Quat{});
}

}  // namespace
}  // namespace keel
