foreach(kind materials bodies colliders joints fields characters)
  add_subdirectory(${kind})
endforeach()
