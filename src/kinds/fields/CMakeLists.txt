target_sources(keel_keel PRIVATE
  buoyancy.cpp forces.cpp handle.cpp index.cpp kind.cpp laws.cpp noise.cpp soaking.cpp wet_bodies.cpp)
