find_package(GTest REQUIRED)
find_package(Threads REQUIRED)

add_executable(keel_tests)
keel_configure_target(keel_tests)
target_include_directories(keel_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(keel_tests PRIVATE keel::keel GTest::gmock GTest::gmock_main Threads::Threads)
target_precompile_headers(keel_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h> <keel/keel.hpp>)
add_test(NAME keel_tests COMMAND keel_tests --gtest_brief=1)

# The tests spend their time in the libraries, so optimising them would only slow the build.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(keel_tests PRIVATE -O0 $<$<NOT:$<CONFIG:Debug>>:-g0>)
endif()

foreach(adapter box2d jolt)
  if(TARGET keel::${adapter})
    string(TOUPPER ${adapter} name)
    target_link_libraries(keel_tests PRIVATE keel::${adapter})
    set_property(SOURCE support/adapters.cpp APPEND PROPERTY COMPILE_DEFINITIONS KEEL_HAS_${name})
  endif()
endforeach()
set_property(SOURCE support/adapters.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)

foreach(part support conformance math state events world shapes io cli adapters package)
  add_subdirectory(${part})
endforeach()
