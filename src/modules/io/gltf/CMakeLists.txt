target_sources(keel_io PRIVATE
  accessors.cpp buffer_files.cpp container.cpp geometry.cpp gltf.cpp implicit_shapes.cpp importer.cpp
  joint_kinds.cpp joints.cpp meshes.cpp model.cpp motion.cpp nodes.cpp notes.cpp placement.cpp
  surfaces.cpp value.cpp)
