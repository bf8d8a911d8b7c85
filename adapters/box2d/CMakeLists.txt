keel_add_library(box2d
  adapter.cpp
  axis_solver.cpp
  bodies.cpp
  contacts.cpp
  fixtures.cpp
  inset.cpp
  internals.cpp
  joint_types.cpp
  joints.cpp
  locks.cpp
  manifold.cpp
  queries.cpp
  rollback/check.cpp
  rollback/restore.cpp
  rollback/save.cpp
  sleep.cpp
  ../planar/convex.cpp
  ../planar/hits.cpp)
target_link_libraries(keel_box2d PUBLIC keel::keel PRIVATE box2d::box2d)
target_include_directories(keel_box2d PRIVATE . ..)
target_precompile_headers(keel_box2d PRIVATE <box2d/box2d.h>)
target_compile_definitions(keel_box2d PRIVATE KEEL_BOX2D_VERSION="${box2d_VERSION}")
