/* The twin for PCLMULQDQ: one word product an instruction. */
#include "wide.h"

#if MQ_X86
typedef uint64_t lanes __attribute__((vector_size(16)));

#define TWIN mq_wide_pclmul
#define TARGET "avx2,bmi2,pclmul"
#define clmul_even(x, y) (lanes)_mm_clmulepi64_si128((__m128i)x, (__m128i)y, 0x00)
#define clmul_odd(x, y) (lanes)_mm_clmulepi64_si128((__m128i)x, (__m128i)y, 0x11)

#include "wide_x86.h"
#endif
