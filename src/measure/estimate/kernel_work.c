// Kernel code is even in its density: whatever it does, it meets a return or an indirect branch
// every 25 to 45 instructions. So its time tells how many it met, once the parts without branches
// are taken off.
#include "measure/estimate/kernel_work.h"

// Of the branches of the loopback workloads in workloads/counts.json, over both kernels.
static const double indirect_share = 0.057;
static const double page_bytes = 4096, streamed_transfer = 256 << 10;

// With fewer, the shares of the paths are too rough to take time off by.
enum { LEAST_KERNEL_SAMPLES = 20 };

bool observation_has_samples(const Observation *observation) {
    return samples_in_kernel(&observation->samples) >= LEAST_KERNEL_SAMPLES;
}

Basis observation_basis(const Observation *observation) {
    if (*observation->exact.kernel)
        return BASIS_COUNTS;
    return observation_has_samples(observation) ? BASIS_SAMPLES : BASIS_KERNEL_TIME;
}

static double known(const Observation *observation, int kind) {
    return fmax(observation->used.of[kind], 0);
}

// A process that ends before its first tick has all its time booked as user time. Samples see it.
static double share_never_ticked(const Observation *observation) {
    if (observation_has_samples(observation) || known(observation, TALLY_STARTS) == 0)
        return 0;
    return fmax(1 - observation->split_samples / known(observation, TALLY_STARTS), 0);
}

// Wilson's interval, as wide as the other ranges.
Range kernel_seconds(const Observation *observation, const Model *model) {
    double cpu = tally_cpu(&observation->used);
    double share = cpu > 0 ? observation->used.of[TALLY_SYSTEM] / cpu : 0;
    double weight = pow(log(range_with_error(1, 1).high), 2) / fmax(observation->split_samples, 1);
    double middle = (share + weight / 2) / (1 + weight);
    double half = sqrt(weight * share * (1 - share) + weight * weight / 4) / (1 + weight);
    double unseen = share_never_ticked(observation) * model->kernel_share_of_short_processes;
    return range_scaled(((Range){CLAMP(middle - half + unseen, 0, 1), fmin(share + unseen, 1),
                                 fmin(middle + half + unseen, 1)}),
                        cpu);
}

static double seconds_a_branch(const Prices *prices) {
    return prices_plain_branch(prices) + prices_on(prices, ON_RETURN) * (1 - indirect_share) +
           prices_on(prices, ON_INDIRECT_BRANCH) * indirect_share;
}

static double seconds_a_crossing(const Prices *prices) {
    return prices->call * prices->model->crossing_in_kernel;
}

// Small transfers stay in the caches. Large ones run at the speed of memory, as does clearing
// pages.
static double copying_seconds(const Prices *prices, double bytes, double transfer) {
    return bytes * prices->model->cycles_a_byte * prices->cycle *
           sqrt(CLAMP(transfer, page_bytes, streamed_transfer) / page_bytes);
}

static double seconds_in_transfers(const Observation *observation, const Prices *prices) {
    double bytes = known(observation, TALLY_BYTES);
    return copying_seconds(prices, bytes, bytes / fmax(known(observation, TALLY_TRANSFERS), 1));
}

static double seconds_in_wakings(const Observation *observation, const Prices *prices) {
    return known(observation, TALLY_WAKINGS) * prices->switching * prices->model->waking_factor;
}

// Both of these raise the calls by those that were not counted.
static void divide_by_samples(const Observation *observation, const Prices *prices, double kernel,
                              KernelWork *work) {
    const Model *model = prices->model;
    const double density[PATH_KINDS] = {[PATH_OTHER] = 1,
                                        [PATH_FILES] = 1,
                                        [PATH_POLLING] = 1,
                                        [PATH_NETWORK] = model->density_in_network,
                                        [PATH_MEMORY] = model->density_in_memory,
                                        [PATH_PROCESSES] = model->density_in_memory,
                                        [PATH_SCHEDULING] = model->density_in_scheduling};
    double seconds[PATH_KINDS];
    for (KernelPath path = 0; path < PATH_KINDS; path++)
        seconds[path] =
            observation->samples.kernel[path] * kernel / samples_in_kernel(&observation->samples);
    // A kernel that copies inline shows it as time of the function that asked for the copy.
    double inline_copying = seconds_in_transfers(observation, prices) - seconds[PATH_COPYING];
    seconds[PATH_FILES] -= CLAMP(inline_copying, 0, seconds[PATH_FILES]);
    // Waking an idle CPU is mostly a wait for the hardware or the hypervisor.
    double waking = fmin(seconds_in_wakings(observation, prices), seconds[PATH_SCHEDULING]);
    seconds[PATH_SCHEDULING] -= waking;
    work->switching = waking + seconds[PATH_SCHEDULING] * fmax(1 - density[PATH_SCHEDULING], 0);
    for (KernelPath path = 0; path < PATH_KINDS; path++)
        work->ordinary += seconds[path] * density[path];
    double *calls = &work->occasions[ON_CALL];
    if (!observation->counted_every_call && prices->call > 0)
        *calls = fmax(*calls, seconds[PATH_ENTRY] / seconds_a_crossing(prices));
}

// The counted events foretell a time in the kernel. If it took less, each took less. If it took
// more, the rest went on calls that were not counted.
static void divide_by_events(const Observation *observation, const Prices *prices, double kernel,
                             KernelWork *work) {
    double *count = work->occasions;
    double pages = known(observation, TALLY_PAGES);
    double each_branch = seconds_a_branch(prices);
    double each_crossing = seconds_a_crossing(prices);
    double in_switch = fmin(BRANCHES_IN_SWITCH * each_branch, prices->switching);
    double crossing = (count[ON_CALL] + count[ON_TRAP]) * each_crossing;
    double waking = seconds_in_wakings(observation, prices);
    double switching = count[ON_SWITCH] * (prices->switching - in_switch) + waking;
    double copying = seconds_in_transfers(observation, prices) +
                     copying_seconds(prices, pages * page_bytes, streamed_transfer);
    double ordinary = count[ON_SWITCH] * in_switch +
                      each_branch * (count[ON_CALL] * (BRANCHES_IN_TRANSFER - BRANCHES_IN_CALL) +
                                     pages * BRANCHES_IN_FAULT);
    double in_packets = known(observation, TALLY_PACKETS) * BRANCHES_IN_PACKET * each_branch;
    double network = in_packets / prices->model->density_in_network;
    double foretold = crossing + switching + copying + ordinary + network;
    double scale = kernel < foretold ? kernel / foretold : 1;
    double rest = fmax(kernel - foretold, 0);
    // The calls that were not counted are taken to be of the same kinds as those that were.
    network = network * scale + (network > 0 ? rest * network / (network + ordinary) : 0);
    double each_call = prices->model->branches_a_call * each_branch + each_crossing;
    double uncounted =
        observation->counted_every_call ? 0 : (rest + in_packets * scale) / each_call;
    count[ON_CALL] += uncounted;
    work->crossing = crossing * scale + uncounted * each_crossing;
    work->switching = switching * scale;
    work->copying = copying * scale;
    work->ordinary = fmax(kernel - work->crossing - work->switching - work->copying -
                              network * (1 - prices->model->density_in_network),
                          0);
}

KernelWork kernel_work_of(const Observation *observation, const Prices *prices, double kernel) {
    KernelWork work = {0};
    double *count = work.occasions;
    count[ON_CALL] = known(observation, observation->counted_every_call ? (int)EVENT_CALL
                                                                        : (int)TALLY_TRANSFERS);
    count[ON_TRAP] = known(observation, EVENT_FAULT) + known(observation, EVENT_INTERRUPT);
    count[ON_SWITCH] = known(observation, EVENT_SWITCH);
    (observation_has_samples(observation) ? divide_by_samples
                                          : divide_by_events)(observation, prices, kernel, &work);
    // A crossing has branches of its own, which are partly booked as user time.
    double each_branch = seconds_a_branch(prices);
    double branches = work.ordinary / each_branch +
                      count[ON_CALL] * fmin(BRANCHES_IN_CALL, prices->call / each_branch);
    count[ON_RETURN] = branches * (1 - indirect_share);
    count[ON_INDIRECT_BRANCH] = branches * indirect_share;
    const double *exact = observation->exact.of;
    if (*observation->exact.kernel) {
        count[ON_CALL] = exact[COUNT_SYSTEM_CALLS];
        count[ON_TRAP] = fmax(exact[COUNT_ENTRIES] - exact[COUNT_SYSTEM_CALLS], 0);
        count[ON_RETURN] = exact[COUNT_RETURNS];
        count[ON_INDIRECT_BRANCH] = exact[COUNT_INDIRECT_BRANCHES];
    }
    // Switches are taken as they were here, since an emulator's timer decides many of its own.
    count[ON_PROCESS_SWITCH] = count[ON_SWITCH] * observation->share_between_processes;
    count[ON_ENTRY] = count[ON_CALL] + count[ON_TRAP];
    count[ON_KERNEL_INTERRUPT] =
        fmax(observation->used.of[EVENT_INTERRUPT] * kernel / tally_cpu(&observation->used), 0);
    return work;
}
