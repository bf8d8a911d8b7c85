find_package(Threads REQUIRED)

keel_add_library(box2d
  adapter.cpp
  bodies.cpp
  contacts.cpp
  joints.cpp
  locks.cpp
  manifold.cpp
  room.cpp
  runaways.cpp
  shapes.cpp
  sleep.cpp
  state.cpp
  surfaces.cpp
  tasks.cpp
  tiles.cpp
  internals/assertions.cpp
  internals/contact_surface.cpp
  internals/trees.cpp
  ../kit/planar/convex.cpp
  ../kit/planar/hits.cpp)
target_link_libraries(keel_box2d PUBLIC keel::keel PRIVATE Threads::Threads)
keel_link(keel_box2d PRIVATE box2d)
target_include_directories(keel_box2d PRIVATE ..)
target_compile_definitions(keel_box2d PRIVATE KEEL_BOX2D_VERSION="${KEEL_BOX2D_VERSION}"
  $<$<STREQUAL:$<TARGET_PROPERTY:${KEEL_TARGET_box2d},TYPE>,STATIC_LIBRARY>:KEEL_BOX2D_STATIC>)
