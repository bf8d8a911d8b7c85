if(NOT TARGET Jolt::Jolt)
  find_package(Jolt REQUIRED)
endif()

# Jolt's package has no version file, so the version is read from its header. With another version
# the part is left out, as it is when Jolt is missing. common/solver.hpp checks again.
get_target_property(jolt_includes Jolt::Jolt INTERFACE_INCLUDE_DIRECTORIES)
find_file(jolt_core_header Jolt/Core/Core.h PATHS ${jolt_includes}
  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
if(jolt_core_header)
  file(STRINGS ${jolt_core_header} jolt_version REGEX "^#define JPH_VERSION_(MAJOR|MINOR) ")
  string(REGEX MATCHALL "[0-9]+" jolt_version "${jolt_version}")
  list(JOIN jolt_version . jolt_version)
  if(NOT jolt_version STREQUAL "5.5")
    list(REMOVE_ITEM KEEL_PARTS_BUILT jolt)
    set(KEEL_PARTS_BUILT ${KEEL_PARTS_BUILT} PARENT_SCOPE)
    set(KEEL_PARTS_LEFT_OUT ${KEEL_PARTS_LEFT_OUT} jolt PARENT_SCOPE)
    set(KEEL_REASON_jolt "it needs Jolt 5.5, and ${jolt_core_header} is Jolt ${jolt_version}"
      PARENT_SCOPE)
    return()
  endif()
endif()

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
  internals/checkpoint.cpp
  internals/contact_slop.cpp
  internals/layout_probe.cpp
  internals/resizing.cpp
  internals/solved_impulses.cpp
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
  step/contact_report.cpp
  step/jobs.cpp
  step/stepper.cpp
  step/thread_buffers.cpp
  ../kit/joints/axis_response.cpp
  ../kit/joints/row_solver.cpp
  ../kit/spatial/gap.cpp
  ../kit/spatial/height_grid.cpp)
target_include_directories(keel_jolt PRIVATE ..)

# Only the library reaches consumers. Jolt's instruction set flags are left out here too: its inline
# code gives the same bits without them, and with them the linker could hand a game this library's
# AVX copy of a standard template.
# Before CMake 3.24, LINK_ONLY works only through another target.
add_library(keel_jolt_binary INTERFACE)
target_link_libraries(keel_jolt_binary INTERFACE $<LINK_ONLY:Jolt::Jolt>)
target_link_libraries(keel_jolt
  PUBLIC keel::keel
  PRIVATE $<BUILD_INTERFACE:keel_jolt_binary> $<INSTALL_INTERFACE:Jolt::Jolt>)
target_include_directories(keel_jolt SYSTEM PRIVATE
  $<TARGET_PROPERTY:Jolt::Jolt,INTERFACE_INCLUDE_DIRECTORIES>)

get_target_property(jolt_definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
get_target_property(jolt_configurations Jolt::Jolt IMPORTED_CONFIGURATIONS)
if(NOT jolt_definitions)
  set(jolt_definitions "")
endif()
list(FILTER jolt_definitions EXCLUDE REGEX "^JPH_USE_(AVX|SSE|LZCNT|TZCNT|F16C|FMADD)")
if(jolt_configurations STREQUAL "DISTRIBUTION")
  # Jolt 5.5 picks its definitions by our build type, though the one binary was built without them.
  string(GENEX_STRIP "${jolt_definitions}" jolt_definitions)
  list(APPEND jolt_definitions JPH_NO_DEBUG)
endif()
target_compile_definitions(keel_jolt PRIVATE ${jolt_definitions})
target_precompile_headers(keel_jolt PRIVATE common/solver.hpp)

# Jolt is built without type information, so it can be neither checked by the sanitizer nor derived
# from with RTTI on. The other files keep RTTI: a game may well ask for the adapter's type.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(keel_jolt PRIVATE -fno-sanitize=vptr)
  set_source_files_properties(bodies/exact_field.cpp bodies/exact_hull.cpp bodies/pair_filter.cpp
    joints/row_constraint.cpp step/jobs.cpp PROPERTIES
    COMPILE_OPTIONS -fno-rtti SKIP_PRECOMPILE_HEADERS ON)
endif()
