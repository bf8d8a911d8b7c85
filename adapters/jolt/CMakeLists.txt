keel_add_library(jolt
  adapter.cpp
  runtime.cpp
  bodies/bodies.cpp
  bodies/body_access.cpp
  bodies/contact_cache.cpp
  bodies/exact_field.cpp
  bodies/exact_hull.cpp
  bodies/meshes.cpp
  bodies/pair_filter.cpp
  bodies/shapes.cpp
  bodies/space.cpp
  bodies/tiny_triangles.cpp
  internals/checkpoint.cpp
  internals/contact_slop.cpp
  internals/layout_probe.cpp
  internals/mesh_tree.cpp
  internals/resizing.cpp
  internals/solved_impulses.cpp
  internals/step_hooks.cpp
  internals/tree_batch.cpp
  internals/warm_start.cpp
  joints/constraint.cpp
  joints/joints.cpp
  joints/reaction.cpp
  joints/row_constraint.cpp
  queries/large_pieces.cpp
  queries/leaf.cpp
  queries/queries.cpp
  queries/query_shape.cpp
  queries/raycast.cpp
  rollback/check.cpp
  rollback/rollback.cpp
  step/contact_listener.cpp
  step/manifold_filters.cpp
  step/contact_report.cpp
  step/jobs.cpp
  step/stepper.cpp
  step/thread_buffers.cpp
  ../kit/joints/axis_response.cpp
  ../kit/joints/row_solver.cpp
  ../kit/spatial/height_grid.cpp)
target_include_directories(keel_jolt PRIVATE ..)

# Before CMake 3.24, LINK_ONLY works only through another target.
add_library(keel_jolt_binary INTERFACE)
target_link_libraries(keel_jolt_binary INTERFACE $<LINK_ONLY:${KEEL_TARGET_Jolt}>)
target_link_libraries(keel_jolt PUBLIC keel::keel)
keel_use_jolt(keel_jolt)
target_precompile_headers(keel_jolt PRIVATE common/solver.hpp)

# Jolt is built without type information, so GCC and Clang cannot derive from its classes with RTTI on.
# The other files keep RTTI: a game may well ask for the adapter's type.
if(NOT MSVC)
  set(derived bodies/exact_field.cpp bodies/exact_hull.cpp bodies/pair_filter.cpp
    joints/row_constraint.cpp step/jobs.cpp)
  if(CMAKE_UNITY_BUILD OR KEEL_UNITY_LIBRARIES) # which would leave out any file that has options of its own
    set_source_files_properties(${derived} PROPERTIES HEADER_FILE_ONLY ON)
    list(TRANSFORM derived REPLACE "(.+)" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\1\"\n")
    list(JOIN derived "" includes)
    set(derived ${CMAKE_CURRENT_BINARY_DIR}/Unity/derived.cpp)
    file(CONFIGURE OUTPUT ${derived} CONTENT "${includes}" @ONLY)
    target_sources(keel_jolt PRIVATE ${derived})
  endif()
  set_source_files_properties(${derived} PROPERTIES COMPILE_OPTIONS -fno-rtti SKIP_PRECOMPILE_HEADERS ON)
endif()
