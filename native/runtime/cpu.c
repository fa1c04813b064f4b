#include "cpu.h"

#include <stdlib.h>
#include <string.h>

#if MQ_X86
#define HAS(feature) __builtin_cpu_supports(feature)
#else
#define HAS(feature) 0
#endif

const char *const mq_level_names[MQ_LEVELS] = {"portable", "neon", "avx2", "avx512"};

int mq_has_level(mq_level level)
{
#if MQ_ARM
    if (level == MQ_NEON)
        return 1;
#endif
    if (level == MQ_AVX512)
        return mq_has_level(MQ_AVX2) && HAS("avx512bw") && HAS("avx512vl") && HAS("avx512vbmi")
            && HAS("avx512vnni") && HAS("gfni");
    return level == MQ_AVX2 ? HAS("avx2") && HAS("bmi2") : level == MQ_PORTABLE;
}

int mq_has_extra(mq_level level, mq_extra extra)
{
    if (level < MQ_AVX2)
        return 0;
    return extra == MQ_AES ? HAS("aes")
                           : HAS("pclmul") && (extra == MQ_PCLMUL || HAS("vpclmulqdq"));
}

mq_level mq_chosen_level(void)
{
    const char *name = getenv("MQSIG_CPU");
    const int any = !name || !*name || !strcmp(name, "auto");
    for (mq_level level = MQ_LEVELS; level--;)
        if ((any || !strcmp(name, mq_level_names[level])) && mq_has_level(level))
            return level;
    return MQ_LEVELS;
}
