find_package(Threads REQUIRED)

keel_add_library(keel)
target_link_libraries(keel_keel PRIVATE Threads::Threads)
target_include_directories(keel_keel PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
keel_link(keel_keel PRIVATE fmt)
keel_include(keel_keel Eigen3 xxHash)

# Inlined, xxHash needs no library at link time.
target_compile_definitions(keel_keel PRIVATE XXH_INLINE_ALL)

# Unvectorised, Eigen gives the same bits on every processor. It gets a namespace of its own so that
# the linker cannot swap in a game's vectorised copy of the same template.
target_compile_definitions(keel_keel PRIVATE EIGEN_DONT_VECTORIZE Eigen=keel_eigen)

target_precompile_headers(keel_keel PRIVATE <algorithm> <cmath> <functional> <map> <memory> <mutex>
  <optional> <set> <span> <string> <variant> <vector> <fmt/format.h> core/world.hpp support/checker.hpp
  <keel/keel.hpp>)

foreach(part support math shapes proximity joint_rows schema events core contacts kinds retake world snapshot past
    step queries debug replay api modules/ragdoll modules/registry modules/terrain modules/tiles modules/timing)
  add_subdirectory(${part})
endforeach()
