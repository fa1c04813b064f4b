/* The operations that a *.level.c file is written in, beside the compiler's own on vectors.
 * primitives_portable.h says what each one means. If this processor family lacks the level that
 * is being compiled, VECTOR stays undefined, and the file is to be empty. */
#include "cpu.h"

#if defined(MQ_FOR_portable)
#include "primitives_portable.h"
#elif defined(MQ_FOR_neon) && MQ_ARM
#include "primitives_neon.h"
#elif defined(MQ_FOR_avx2) && MQ_X86
#include "primitives_avx2.h"
#elif defined(MQ_FOR_avx512) && MQ_X86
#include "primitives_avx512.h"
#endif
