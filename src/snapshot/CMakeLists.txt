target_sources(keel_keel PRIVATE byte_patch.cpp changes.cpp checksum.cpp delta.cpp difference.cpp
  difference_list.cpp image.cpp reconcile.cpp restore.cpp snapshot.cpp snapshot_codec.cpp snapshot_ring.cpp
  state_hash.cpp stored_shape.cpp)
