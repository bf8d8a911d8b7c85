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
  sleep.cpp
  ../planar/convex.cpp
  ../planar/hits.cpp)
target_link_libraries(keel_box2d PUBLIC keel::keel PRIVATE box2d::box2d)
target_include_directories(keel_box2d PRIVATE . ..)
target_precompile_headers(keel_box2d PRIVATE <box2d/box2d.h>)

target_compile_definitions(keel_box2d PRIVATE
  KEEL_BOX2D_VERSION="${box2d_VERSION}"
  KEEL_BOX2D_PINNED=$<VERSION_EQUAL:${box2d_VERSION},2.4.1>)
if(box2d_VERSION VERSION_EQUAL 2.4.1)
  target_sources(keel_box2d PRIVATE rollback/check.cpp rollback/restore.cpp rollback/save.cpp)
endif()
