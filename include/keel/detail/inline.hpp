// Marks arithmetic that a header defines and that Keel itself calls.
#pragma once

/// Of the copies of an ordinary inline function, a linker keeps any one. That could be the game's,
/// in which the compiler has fused a multiplication and an addition, and Keel would then round
/// differently. A function that is always inlined has no copy to keep.
#ifdef _MSC_VER
#define KEEL_INLINE __forceinline
#else
#define KEEL_INLINE [[gnu::always_inline]] inline
#endif
