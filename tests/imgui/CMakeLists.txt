# The panel's tests run on the copy of Dear ImGui that was found, and on a second one if it is given.
set(KEEL_OTHER_IMGUI_PREFIX "" CACHE PATH "Another version of Dear ImGui to test the panel on")

set(sources authoring_test.cpp panel_test.cpp play_mode_test.cpp view_test.cpp)
if(TARGET keel_panel_view)
  target_sources(keel_tests PRIVATE ${sources})
  target_link_libraries(keel_tests PRIVATE keel_panel_view)
endif()

if(KEEL_OTHER_IMGUI_PREFIX)
  find_path(other_include imgui.h PATHS ${KEEL_OTHER_IMGUI_PREFIX}/include PATH_SUFFIXES imgui
    NO_DEFAULT_PATH NO_CACHE REQUIRED)
  find_library(other_library imgui PATHS ${KEEL_OTHER_IMGUI_PREFIX}/lib
    NO_DEFAULT_PATH NO_CACHE REQUIRED)

  # It links keel::imgui as a game does, and so compiles the view itself.
  add_executable(keel_panel_tests ${sources} ../support/main.cpp)
  keel_configure_target(keel_panel_tests)
  keel_configure_tests(keel_panel_tests)
  keel_link_test_adapters(keel_panel_tests)
  set_target_properties(keel_panel_tests PROPERTIES UNITY_BUILD ON)
  target_include_directories(keel_panel_tests SYSTEM PRIVATE ${other_include})
  target_link_libraries(keel_panel_tests PRIVATE keel::conformance keel::imgui ${other_library})
  add_test(NAME panel.on_another_imgui
    COMMAND keel_panel_tests --gtest_brief=1 --gtest_filter=Authoring.*:Panel.*:PlayMode.*:View.*)
endif()

find_program(KEEL_XVFB_RUN xvfb-run)
if(TARGET keel_sandbox AND KEEL_XVFB_RUN)
  add_test(NAME sandbox.draws_every_scene
    COMMAND ${KEEL_XVFB_RUN} --auto-servernum "--server-args=-screen 0 800x600x24" ${CMAKE_COMMAND}
      -DSANDBOX=$<TARGET_FILE:keel_sandbox> -DKEEL=$<TARGET_FILE:keel_cli>
      -DSCENES=${PROJECT_SOURCE_DIR}/examples/scenes -P ${CMAKE_CURRENT_SOURCE_DIR}/screenshots.cmake)
endif()

find_program(KEEL_XDOTOOL xdotool)
if(TARGET keel_sandbox AND KEEL_XVFB_RUN AND KEEL_XDOTOOL)
  add_executable(keel_window_tests window_test.cpp)
  keel_configure_target(keel_window_tests)
  keel_configure_tests(keel_window_tests)
  target_link_libraries(keel_window_tests PRIVATE keel_sandbox_parts GTest::gmock_main)
  add_test(NAME sandbox.is_driven_by_pointer_and_keys
    COMMAND ${KEEL_XVFB_RUN} --auto-servernum "--server-args=-screen 0 1920x1080x24"
      $<TARGET_FILE:keel_window_tests> --gtest_brief=1)
  set_tests_properties(sandbox.draws_every_scene sandbox.is_driven_by_pointer_and_keys
    PROPERTIES RESOURCE_LOCK display TIMEOUT 600)
endif()
