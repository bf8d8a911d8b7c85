# Keel's characters beside Jolt's own. The Jolt side is compiled as the other bare integration is.
add_library(keel_bench_character_virtual OBJECT on_character_virtual.cpp)
keel_configure_target(keel_bench_character_virtual)
target_link_libraries(keel_bench_character_virtual PRIVATE keel::keel)
keel_use_jolt(keel_bench_character_virtual)

add_executable(keel_bench_characters course.cpp crowd.cpp levels.cpp main.cpp on_keel.cpp)
keel_configure_target(keel_bench_characters)
target_link_libraries(keel_bench_characters PRIVATE
  keel::keel keel::jolt keel_bench_character_virtual)
keel_link(keel_bench_characters PRIVATE fmt)

add_test(NAME bench.characters_are_no_worse_than_jolts COMMAND keel_bench_characters course)
