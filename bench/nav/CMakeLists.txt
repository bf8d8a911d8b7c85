if(TARGET keel::nav)
  add_executable(keel_bench_nav crowd.cpp mesh.cpp)
  keel_configure_target(keel_bench_nav)
  target_link_libraries(keel_bench_nav PRIVATE
    keel::jolt keel::nav Recast::Recast Recast::DetourCrowd)
  keel_link(keel_bench_nav PRIVATE benchmark)
endif()
