target_sources(keel_keel PRIVATE
  buoyancy.cpp forces.cpp handle.cpp index.cpp kind.cpp laws.cpp load.cpp noise.cpp sleepers.cpp
  soaking.cpp wet_bodies.cpp)
