// A stand-in for the NVIDIA driver that runs the real search.cu on the CPU, one thread after another.
// Device memory is heap memory, left dirty, and every call completes before it returns.
//
// STAND_IN_NO_CARD, STAND_IN_NO_POOLS, STAND_IN_FREE_BYTES, STAND_IN_FAIL_AT (a number of launches) and
// STAND_IN_RATE (the most puzzles a second) set the scene. With STAND_IN_TELL, it tells stderr what it is asked.

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string>
#include <thread>

#define __device__
#define __global__
#define __forceinline__ inline
#define __launch_bounds__(threads)
#define __ffs __builtin_ffs
#define __popc __builtin_popcount
#define __umulhi(a, b) unsigned(uint64_t(a) * (b) >> 32)
#define __funnelshift_r(low, high, bits) unsigned((uint64_t(high) << 32 | (low)) >> (bits))

static thread_local struct { unsigned x; } blockIdx, threadIdx;
static unsigned atomicAdd(unsigned* counter, unsigned step) { return (*counter += step) - step; }

#include "../../src/engine/cuda/search.cu"

enum { SUCCESS = 0, INVALID_VALUE = 1, NO_DEVICE = 100, NOT_FOUND = 500, LAUNCH_FAILED = 719 };
enum { EVENT_BLOCKING_SYNC = 1, MEMORY_POOLS_SUPPORTED = 115 };

static size_t setting(const char* name, size_t otherwise) {
    return getenv(name) ? std::stoull(getenv(name)) : otherwise;
}

static int tell(const char* what, size_t number = 0) {
    if (setting("STAND_IN_TELL", 0)) fprintf(stderr, "%s %zu\n", what, number);
    return SUCCESS;
}

static int handle(void** out) { return *out = out, SUCCESS; }
static int allocate(void** out, size_t bytes) { return *out = memset(malloc(bytes), 0xa5, bytes), SUCCESS; }

// As on a full card, searches wait their turn.
static void hold_to_rate(size_t puzzles) {
    static std::mutex card;
    size_t rate = setting("STAND_IN_RATE", 0);
    if (rate == 0) return;
    std::lock_guard<std::mutex> turn(card);
    std::this_thread::sleep_for(std::chrono::microseconds(puzzles * 1000000 / rate));
}

// A kernel's argument, as whatever type the kernel takes.
struct Argument {
    void* place;
    template <class T> operator T() const { return *static_cast<T*>(place); }
};

static const struct Kernel {
    const char* name;
    void (*run)(Argument*);
} KERNELS[] = {
    {"unpack", [](Argument* a) { unpack(a[0], a[1], a[2]); }},
    {"search", [](Argument* a) { search(a[0], a[1], a[2], a[3], a[4], a[5]); }},
    {"pack", [](Argument* a) { pack(a[0], a[1], a[2]); }},
};

#define DOES_NOTHING(name) int name() { return SUCCESS; }

extern "C" {
DOES_NOTHING(cuCtxSetCurrent) DOES_NOTHING(cuCtxSynchronize) DOES_NOTHING(cuDevicePrimaryCtxRelease_v2)
DOES_NOTHING(cuEventRecord) DOES_NOTHING(cuModuleUnload) DOES_NOTHING(cuStreamDestroy_v2)
DOES_NOTHING(cuStreamWaitEvent)

int cuInit() { return setting("STAND_IN_NO_CARD", 0) ? NO_DEVICE : SUCCESS; }
int cuGetErrorString(int, const char** text) { return *text = "the stand-in failed", SUCCESS; }
int cuDeviceGet(int* device) { return *device = 0, SUCCESS; }
int cuDeviceGetAttribute(int* value, int which) {
    return *value = which == MEMORY_POOLS_SUPPORTED && !setting("STAND_IN_NO_POOLS", 0), SUCCESS;
}
int cuDeviceGetName(char* name) { return strcpy(name, "Stand-in card"), SUCCESS; }
int cuDevicePrimaryCtxRetain(void** context) { return handle(context); }
int cuCtxGetCurrent(void** context) { return *context = nullptr, SUCCESS; }
int cuStreamCreate(void** stream) { return handle(stream); }
int cuStreamSynchronize() { return tell("spin"); }
int cuEventCreate(unsigned** event, unsigned flags) { return *event = new unsigned(flags), SUCCESS; }
int cuEventDestroy_v2(unsigned* event) { return delete event, SUCCESS; }
int cuEventSynchronize(unsigned* flags) { return tell(*flags & EVENT_BLOCKING_SYNC ? "sleep" : "spin"); }
int cuModuleLoadData(void** module, const char* ptx) { return *module = strdup(ptx), SUCCESS; }

int cuMemGetInfo_v2(size_t* free, size_t* total) { return *free = *total = setting("STAND_IN_FREE_BYTES", 64 << 20), SUCCESS; }
int cuMemAlloc_v2(void** memory, size_t bytes) { return tell("unpooled", bytes), allocate(memory, bytes); }
int cuMemAllocAsync(void** memory, size_t bytes) { return tell("pooled", bytes), allocate(memory, bytes); }
int cuMemFreeAsync(void* memory) { return free(memory), SUCCESS; }
int cuMemHostAlloc(void** memory, size_t bytes) { return allocate(memory, bytes); }
int cuMemFree_v2(void* memory) { return free(memory), SUCCESS; }
int cuMemFreeHost(void* memory) { return free(memory), SUCCESS; }
int cuMemsetD8Async(void* to, unsigned char byte, size_t bytes) { return memset(to, byte, bytes), SUCCESS; }
int cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t bytes) { return memcpy(to, from, bytes), SUCCESS; }
int cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t bytes) { return memcpy(to, from, bytes), SUCCESS; }

int cuModuleGetFunction(const Kernel** function, const char* ptx, const char* name) {
    bool is_in_ptx = strstr(ptx, (std::string(".entry ") + name + "(").c_str());
    for (const Kernel& kernel : KERNELS) {
        if (is_in_ptx && !strcmp(kernel.name, name)) return *function = &kernel, SUCCESS;
    }
    return NOT_FOUND;
}

int cuLaunchKernel(const Kernel* kernel, unsigned blocks, unsigned, unsigned, unsigned threads, unsigned, unsigned,
                   unsigned, void*, Argument* arguments) {
    static std::atomic<size_t> launches;
    if (++launches >= setting("STAND_IN_FAIL_AT", -1)) return LAUNCH_FAILED;
    if (blocks == 0 || threads != BLOCK) return INVALID_VALUE;
    if (!strcmp(kernel->name, "search")) tell("search", unsigned(arguments[2])), hold_to_rate(unsigned(arguments[2]));
    // Backwards, so that the thread which does the work is the one whose stack lies last.
    for (blockIdx.x = blocks; blockIdx.x--;) {
        for (threadIdx.x = threads; threadIdx.x--;) kernel->run(arguments);
    }
    return SUCCESS;
}
}
