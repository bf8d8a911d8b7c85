# The library is the panel's model. Its view is compiled by whichever target links keel::imgui, so
# against that target's own Dear ImGui.
include(GNUInstallDirs)

keel_add_library(imgui history.cpp monitor.cpp object_list.cpp play_mode.cpp timeline.cpp
  tuning_panel.cpp)
target_link_libraries(keel_imgui PUBLIC keel::keel)

set(installed ${CMAKE_INSTALL_DATADIR}/keel/modules/imgui)
foreach(name bodies form inspectors objects panel rows shapes world_tabs)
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
