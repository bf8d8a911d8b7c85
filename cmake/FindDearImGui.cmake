# Finds a copy of Dear ImGui for Keel's own sandbox and tests. A game that uses keel::imgui brings its
# own, and never runs this.
#
#   DearImGui::DearImGui
#   DearImGui::Backends    The GLFW and OpenGL 2 back ends, for the component Backends

find_path(DearImGui_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
find_library(DearImGui_LIBRARY imgui)

if("Backends" IN_LIST DearImGui_FIND_COMPONENTS)
  # Debian ships them as sources, among the package's examples.
  find_path(DearImGui_BACKENDS_DIR imgui_impl_opengl2.cpp
    HINTS ${DearImGui_INCLUDE_DIR}/backends ${DearImGui_INCLUDE_DIR}/../../share/doc/libimgui-dev/examples/backends)
  set(OpenGL_GL_PREFERENCE LEGACY)
  find_package(OpenGL QUIET)
  find_package(glfw3 3.3 QUIET)
  if(DearImGui_BACKENDS_DIR AND TARGET OpenGL::GL AND TARGET glfw)
    set(DearImGui_Backends_FOUND TRUE)
  endif()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(DearImGui HANDLE_COMPONENTS
  REQUIRED_VARS DearImGui_LIBRARY DearImGui_INCLUDE_DIR)

if(DearImGui_FOUND AND NOT TARGET DearImGui::DearImGui)
  add_library(DearImGui::DearImGui UNKNOWN IMPORTED)
  set_target_properties(DearImGui::DearImGui PROPERTIES IMPORTED_LOCATION ${DearImGui_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${DearImGui_INCLUDE_DIR})

  # Debian's build uses the system's stb.
  find_package(Stb QUIET)
  target_link_libraries(DearImGui::DearImGui INTERFACE $<TARGET_NAME_IF_EXISTS:Stb::Stb>)
endif()

if(DearImGui_FOUND AND DearImGui_Backends_FOUND AND NOT TARGET DearImGui::Backends)
  add_library(keel_imgui_backends STATIC EXCLUDE_FROM_ALL
    ${DearImGui_BACKENDS_DIR}/imgui_impl_glfw.cpp ${DearImGui_BACKENDS_DIR}/imgui_impl_opengl2.cpp)
  target_include_directories(keel_imgui_backends SYSTEM PUBLIC ${DearImGui_INCLUDE_DIR}/backends)
  target_link_libraries(keel_imgui_backends PUBLIC DearImGui::DearImGui glfw OpenGL::GL)
  add_library(DearImGui::Backends ALIAS keel_imgui_backends)
endif()
