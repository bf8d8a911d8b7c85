target_sources(keel_keel PRIVATE list.cpp)
foreach(kind materials bodies colliders joints fields characters vehicles)
  add_subdirectory(${kind})
endforeach()
