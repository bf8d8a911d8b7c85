keel_add_library(box2d
  adapter.cpp
  bodies.cpp
  contacts.cpp
  fixtures.cpp
  joints.cpp
  locks.cpp
  manifold.cpp
  portability.cpp
  sleep.cpp
  internals/access.cpp
  internals/awake_step.cpp
  internals/bend.cpp
  internals/contact_list.cpp
  internals/leaves.cpp
  internals/memory.cpp
  internals/pair_search.cpp
  internals/passing.cpp
  internals/tile_fixtures.cpp
  internals/rollback/check.cpp
  internals/rollback/restore.cpp
  internals/rollback/save.cpp
  internals/rollback/version1.cpp
  ../kit/planar/convex.cpp
  ../kit/planar/hits.cpp)
target_link_libraries(keel_box2d PUBLIC keel::keel)
keel_link(keel_box2d PRIVATE box2d)
target_include_directories(keel_box2d PRIVATE ..)
target_precompile_headers(keel_box2d PRIVATE <box2d/box2d.h> common/state.hpp)
