/* What NVTX loads as its profiler. It prints the ranges. */
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static int push(const char *name)
{
    return printf("open %s\n", name);
}

static int pop(void)
{
    return puts("close");
}

extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t table_of)
{
    const auto *callbacks =
        static_cast<const NvtxExportTableCallbacks *>(table_of(NVTX_ETID_CALLBACKS));
    NvtxFunctionTable table = NULL;
    unsigned size = 0;

    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size);
    *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
    *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
    return 1;
}
