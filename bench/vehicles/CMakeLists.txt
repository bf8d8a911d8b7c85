# Keel's vehicles beside Jolt's own. The Jolt side is compiled as the other bare integration is.
add_library(keel_bench_vehicle_constraint OBJECT on_vehicle_constraint.cpp)
keel_configure_target(keel_bench_vehicle_constraint)
target_include_directories(keel_bench_vehicle_constraint PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(keel_bench_vehicle_constraint PRIVATE keel::keel)
keel_use_jolt(keel_bench_vehicle_constraint)
keel_compile_options(keel_bench_vehicle_constraint GNU -fno-rtti)

target_sources(keel_bench PRIVATE traffic.cpp)
target_link_libraries(keel_bench PRIVATE keel_bench_vehicle_constraint)
