/* The twin for VPCLMULQDQ: two word products an instruction. */
#include "wide.h"

#if MQ_X86
typedef uint64_t lanes __attribute__((vector_size(32)));

#define TWIN mq_wide_vpclmul
#define TARGET "avx2,bmi2,pclmul,vpclmulqdq"
#define clmul_even(x, y) (lanes)_mm256_clmulepi64_epi128((__m256i)x, (__m256i)y, 0x00)
#define clmul_odd(x, y) (lanes)_mm256_clmulepi64_epi128((__m256i)x, (__m256i)y, 0x11)

#include "wide_x86.h"
#endif
