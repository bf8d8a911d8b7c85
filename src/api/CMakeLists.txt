target_sources(keel_keel PRIVATE
  collider.cpp
  material.cpp
  physics_world.cpp
  rigid_body.cpp
)
