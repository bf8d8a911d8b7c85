target_sources(keel_io PRIVATE
  accessors.cpp buffer_files.cpp container.cpp geometry.cpp gltf.cpp implicit_shapes.cpp importer.cpp
  instances.cpp joint_kinds.cpp joints.cpp material_list.cpp meshes.cpp model.cpp motion.cpp nodes.cpp notes.cpp placement.cpp
  surfaces.cpp value.cpp)

# Keel's copy of tinygltf has a namespace of its own, so that a game can have another.
target_sources(keel_io PRIVATE tinygltf.cpp)
set_source_files_properties(tinygltf.cpp TARGET_DIRECTORY keel_io PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(keel_io PRIVATE tinygltf=keel_tinygltf TINYGLTF_NOEXCEPTION TINYGLTF_NO_FS
  TINYGLTF_NO_EXTERNAL_IMAGE TINYGLTF_NO_INCLUDE_JSON TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
