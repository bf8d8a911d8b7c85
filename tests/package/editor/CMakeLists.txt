# An editor that has its own Dear ImGui, and embeds the panel from an installed Keel.
cmake_minimum_required(VERSION 3.22)
project(editor LANGUAGES CXX)

find_package(keel 2 REQUIRED COMPONENTS box2d io imgui)
find_package(DearImGui REQUIRED)

add_executable(editor editor.cpp)
target_link_libraries(editor PRIVATE keel::box2d keel::io keel::imgui DearImGui::DearImGui)
target_compile_options(editor PRIVATE -Wall -Wextra -Werror -fno-exceptions -fno-rtti)
set_target_properties(editor PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
