find_package(Threads REQUIRED)

# The conformance kit, on Keel's own adapters, and every test that is not part of it.
add_executable(keel_tests)
keel_configure_target(keel_tests)
keel_configure_tests(keel_tests)
target_link_libraries(keel_tests PRIVATE keel::conformance Threads::Threads)

# In shards, so that CTest can use several processors.
set(shards 4)
foreach(shard RANGE 1 ${shards})
  math(EXPR index "${shard} - 1")
  add_test(NAME keel_tests.${shard}_of_${shards} COMMAND keel_tests --gtest_brief=1)
  set_tests_properties(keel_tests.${shard}_of_${shards} PROPERTIES
    ENVIRONMENT "GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${index}")
endforeach()

foreach(adapter box2d jolt)
  if(TARGET keel::${adapter})
    string(TOUPPER ${adapter} name)
    target_link_libraries(keel_tests PRIVATE keel::${adapter})
    set_property(SOURCE support/main.cpp APPEND PROPERTY COMPILE_DEFINITIONS KEEL_HAS_${name})
  endif()
endforeach()
set_property(SOURCE support/main.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)

foreach(part support math state events world joints queries fields shapes terrain tiles ragdoll registry replay scene ecs io nav cli docs adapters faults package)
  add_subdirectory(${part})
endforeach()
