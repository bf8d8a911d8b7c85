// A chain shape that skips Box2D 2.4.1's assertion that no segment is under 5 mm long.
#pragma once

#include <algorithm>
#include <new>
#include <span>

#include "box2d/common/convert.hpp"

namespace keel::box2d {

/// Borrows its points. `b2Body::CreateFixture` clones it into an ordinary `b2ChainShape`.
class BorrowedChain final : public b2ChainShape {
 public:
  BorrowedChain(std::span<const planar::Vec2> points, planar::Vec2 before, planar::Vec2 after)
      : points_(points), before_(before), after_(after) {}

  b2Shape* Clone(b2BlockAllocator* allocator) const override {
    auto* chain = new (allocator->Allocate(sizeof(b2ChainShape))) b2ChainShape;
    chain->m_count = static_cast<int32>(points_.size());
    chain->m_vertices = static_cast<b2Vec2*>(b2Alloc(chain->m_count * int32{sizeof(b2Vec2)}));
    std::ranges::transform(points_, chain->m_vertices,
                           [](planar::Vec2 point) { return toB2(point); });
    chain->m_prevVertex = toB2(before_);
    chain->m_nextVertex = toB2(after_);
    return chain;
  }

 private:
  std::span<const planar::Vec2> points_;
  planar::Vec2 before_, after_;
};

}  // namespace keel::box2d
