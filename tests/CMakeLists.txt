find_package(Threads REQUIRED)

# The conformance kit, on Keel's own adapters, and every test that is not part of it.
add_executable(keel_tests)
keel_configure_target(keel_tests)
keel_configure_tests(keel_tests)
target_link_libraries(keel_tests PRIVATE keel::conformance Threads::Threads)

# In shards, so that CTest can use several processors.
set(shards 13)
set(games 40)
set(scenes "")
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize") # each takes about ten times as long
  set(games 12)
  set(scenes KEEL_ORDINARY_SCENES=6 KEEL_FAST_SCENES=250)
endif()
set(settings "RC_PARAMS=seed=1 max_success=${games} max_size=1000" # for the state machine in stress/
  "TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/tsan.supp" ${scenes})
foreach(shard RANGE 1 ${shards})
  math(EXPR index "${shard} - 1")
  add_test(NAME keel_tests.${shard}_of_${shards} COMMAND keel_tests --gtest_brief=1)
  set_tests_properties(keel_tests.${shard}_of_${shards} PROPERTIES
    ENVIRONMENT "GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${index};${settings}")
endforeach()

# Gives a program whose main is support/main.cpp every adapter in this build.
function(keel_link_test_adapters target)
  set(main ${keel_SOURCE_DIR}/tests/support/main.cpp)
  set_property(SOURCE ${main} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  foreach(adapter box2d jolt)
    if(TARGET keel::${adapter})
      string(TOUPPER ${adapter} name)
      target_link_libraries(${target} PRIVATE keel::${adapter})
      set_property(SOURCE ${main} APPEND PROPERTY COMPILE_DEFINITIONS KEEL_HAS_${name})
    endif()
  endforeach()
endfunction()
keel_link_test_adapters(keel_tests)

foreach(part adapters cli debug docs ecs events faults fields formats gltf imgui io joints lint math nav net
    physics queries ragdoll registry replay scene schema shapes state support terrain tiles vehicles world
    package)
  add_subdirectory(${part})
endforeach()
