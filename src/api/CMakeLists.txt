target_sources(keel_keel PRIVATE
  character.cpp
  collider.cpp
  force_field.cpp
  joint.cpp
  material.cpp
  physics_world.cpp
  rigid_body.cpp
)
