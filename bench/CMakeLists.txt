if(NOT TARGET keel::box2d AND NOT TARGET keel::jolt)
  return()
endif()

add_executable(keel_bench main.cpp activity.cpp comparison.cpp figures.cpp heap.cpp overhead.cpp
  rollback.cpp scaling.cpp scenes.cpp soak.cpp spawning.cpp streaming.cpp sync.cpp through_keel.cpp)
keel_configure_target(keel_bench)
target_include_directories(keel_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(keel_bench PRIVATE keel::keel benchmark::benchmark fmt::fmt)

if(TARGET keel::jolt)
  add_executable(keel_bench_terrain terrain.cpp)
  keel_configure_target(keel_bench_terrain)
  target_link_libraries(keel_bench_terrain PRIVATE keel::jolt benchmark::benchmark)
  add_subdirectory(nav)
endif()

target_sources(keel_bench PRIVATE idle.cpp planar.cpp)
target_link_libraries(keel_bench PRIVATE keel::scene)
if(TARGET keel::entt)
  target_link_libraries(keel_bench PRIVATE keel::entt)
  set_property(SOURCE sync.cpp APPEND PROPERTY COMPILE_DEFINITIONS KEEL_HAS_ENTT)
endif()

if(TARGET keel::io)
  target_sources(keel_bench PRIVATE loading.cpp recording.cpp)
  target_link_libraries(keel_bench PRIVATE keel::io)
  target_compile_definitions(keel_bench PRIVATE KEEL_HAS_IO)
endif()

if(TARGET keel_panel_view)
  target_sources(keel_bench PRIVATE panel.cpp)
  target_link_libraries(keel_bench PRIVATE keel_panel_view)
  target_compile_definitions(keel_bench PRIVATE KEEL_HAS_PANEL)
endif()

# Each bare integration is a target of its own, so that a solver's flags reach no other file.
foreach(solver box2d jolt)
  if(TARGET keel::${solver})
    string(REPLACE box2d ${KEEL_BOX2D_ADAPTER} adapter ${solver})
    add_library(keel_bench_${solver} OBJECT bare_${adapter}.cpp)
    keel_configure_target(keel_bench_${solver})
    target_link_libraries(keel_bench_${solver} PRIVATE keel::keel)
    target_link_libraries(keel_bench PRIVATE keel::${solver} keel_bench_${solver})
    string(TOUPPER ${solver} name)
    target_compile_definitions(keel_bench PRIVATE KEEL_HAS_${name})
  endif()
endforeach()
if(TARGET keel::box2d)
  target_link_libraries(keel_bench_box2d PRIVATE box2d::box2d)
  target_compile_definitions(keel_bench PRIVATE KEEL_BOX2D_ADAPTER="${KEEL_BOX2D_ADAPTER}")
endif()
if(TARGET keel::jolt)
  # Jolt's headers must be read exactly as the adapter reads them.
  target_link_libraries(keel_bench_jolt PRIVATE keel_jolt_binary)
  target_compile_definitions(keel_bench_jolt PRIVATE $<TARGET_PROPERTY:keel_jolt,COMPILE_DEFINITIONS>)
  target_compile_options(keel_bench_jolt PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-rtti>)
  target_include_directories(keel_bench_jolt SYSTEM PRIVATE
    $<TARGET_PROPERTY:Jolt::Jolt,INTERFACE_INCLUDE_DIRECTORIES>)
  add_subdirectory(characters)
endif()

add_test(NAME bench.both_sides_simulate_the_same
  COMMAND keel_bench --benchmark_filter=^small/ --benchmark_repetitions=1)
