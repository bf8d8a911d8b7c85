# The library is the panel's model. Its view is compiled by whichever target links keel::imgui, so
# against that target's own Dear ImGui.
include(GNUInstallDirs)

keel_add_library(imgui authoring.cpp decimals.cpp drag.cpp editing.cpp extents.cpp history.cpp
  joint_grips.cpp monitor.cpp new_objects.cpp object_list.cpp parts.cpp picking.cpp
  placing_grips.cpp play_mode.cpp plot.cpp projection.cpp resizing_grips.cpp saving.cpp
  selection.cpp stillness.cpp strokes.cpp timeline.cpp tuning_panel.cpp viewport.cpp)
keel_skip_optimising_if_sanitized(keel_imgui)
target_link_libraries(keel_imgui PUBLIC keel::keel)
target_include_directories(keel_imgui PRIVATE ${PROJECT_SOURCE_DIR}/src)

set(installed ${CMAKE_INSTALL_DATADIR}/keel/modules/imgui)
foreach(name bodies form inspectors keys objects overlay panel plots rows shapes world_tabs)
  target_sources(keel_imgui INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/view/${name}.cpp>
    $<INSTALL_INTERFACE:${installed}/view/${name}.cpp>)
endforeach()

if(KEEL_INSTALL)
  install(DIRECTORY ./ DESTINATION ${installed} FILES_MATCHING PATTERN "*.hpp" REGEX "/view/.*cpp$")
  install(DIRECTORY ../../schema/tables DESTINATION ${CMAKE_INSTALL_DATADIR}/keel/schema)
  install(FILES ../../support/everlasting.hpp ../../support/range.hpp
    DESTINATION ${CMAKE_INSTALL_DATADIR}/keel/support)
endif()
