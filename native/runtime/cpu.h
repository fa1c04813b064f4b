/* The levels of instructions that kernels are compiled for. One is chosen at run time.
 *
 * A file named *.level.c is compiled once for each level, and its symbols end in the level's name.
 */
#ifndef MQ_CPU_H
#define MQ_CPU_H

/* From MQ_AVX2 on, a level includes the one before it. */
typedef enum { MQ_PORTABLE, MQ_NEON, MQ_AVX2, MQ_AVX512, MQ_LEVELS } mq_level;

#if defined(__x86_64__)
#define MQ_X86 1
#define MQ_EVERY_LEVEL(name) name##_portable, name##_avx2, name##_avx512
#define MQ_AT_LEVEL(level, name) \
    ((level) == MQ_AVX512 ? name##_avx512 : (level) == MQ_AVX2 ? name##_avx2 : name##_portable)
#elif defined(__aarch64__)
#define MQ_ARM 1
#define MQ_EVERY_LEVEL(name) name##_portable, name##_neon
#define MQ_AT_LEVEL(level, name) ((level) == MQ_NEON ? name##_neon : name##_portable)
#else
#define MQ_EVERY_LEVEL(name) name##_portable
#define MQ_AT_LEVEL(level, name) ((void)(level), name##_portable)
#endif

/* What some x86 processors have beside their level. */
typedef enum { MQ_AES, MQ_PCLMUL, MQ_VPCLMUL } mq_extra;

extern const char *const mq_level_names[MQ_LEVELS];

int mq_has_level(mq_level level);
int mq_has_extra(mq_level level, mq_extra extra);
/* The level that MQSIG_CPU names, or the best. MQ_LEVELS if this processor has no such level. */
mq_level mq_chosen_level(void);

#endif
