// What the kernel's mitigations are and do, as tables. All else follows from their rows.
// The comments name the functions of Linux that a row follows.
#include "machine/machine_protection.h"
#include "machine/notes.h"

// clang-format off
#define RETPOLINE_TIMING {"callers-retpoline", "callers", CALLERS_INDIRECT}
#define SAFE_RET_TIMING {"callers-safe-ret", "callers", CALLERS_RETURNS}
// A VERW that clears takes over 400 cycles in Behrens's thesis. On a Zen 3 that clears for TSA, one
// in user code takes 63, though a null call takes 900 more than all else explains.
#define PRICED_AS_VERW .timing = {"verw", NULL, 1}, .least_timed_cycles = 100
#define AT_MOST_A_MISPREDICTION .at_most_timing = RETPOLINE_TIMING, .origin = "a mispredicted branch"

// The first word of a vulnerability file describes safety, not cost: many of these globs match
// lines that start with "Vulnerable".
const Mechanism mechanism_table[] = {
    {"pti", "page table isolation", ON_ENTRY, {"pti=off", "kpti=0"},
     {"meltdown=Mitigation: PTI*"}, .hints = {{"meltdown=*", PAGE_TABLES_ISOLATED}},
     .where = "every kernel entry and exit, and the TLB refills after it",
     .flushes = true, .is_checked = true},
    {"verw", "clearing of CPU buffers", ON_ENTRY,
     // Any one of the first four switches the others back on.
     {"mds=off tsx_async_abort=off mmio_stale_data=off reg_file_data_sampling=off tsa=off", NULL},
     {"mds=*Clear CPU buffers*", "tsx_async_abort=*Clear CPU buffers*",
      "reg_file_data_sampling=Mitigation: Clear Register File*",
      "tsa=Mitigation: Clear CPU buffers", "tsa=Mitigation: Clear CPU buffers: user*"},
     // A guest clears the buffers even without the microcode, in case its host has it.
     {{"tsa=*Clear CPU buffers attempted*", IS_VIRTUAL},
      {"mmio_stale_data=*Clear CPU buffers*", IS_IN_USE}},
     .where = "every return to user space", PRICED_AS_VERW,
     .flushes = true, .is_checked = true},
    {"swapgs-fence", "fences around SWAPGS", ON_TRAP, {"nospectre_v1", NULL},
     {"spectre_v1=Mitigation: usercopy/swapgs*"}, .timing = {"lfence", NULL, 1},
     // spectre_v1_select_mitigation
     .variant = {LACKS_SWAPGS_BUG, "pti", .paid_on = ON_KERNEL_INTERRUPT}},
    {"retpoline", "retpolines", ON_INDIRECT_BRANCH, {"spectre_v2=off", NULL},
     {"spectre_v2=Mitigation: Retpoline*", "spectre_v2=*+ Retpolines*",
      "spectre_v2=*Full generic retpoline*", "spectre_v2=*Full retpoline*",
      "spectre_v2=*generic ASM retpoline*", "spectre_v2=Vulnerable: Retpoline*"},
     .distorts_counts = true, .timing = RETPOLINE_TIMING, .is_checked = true},
    {"retpoline-lfence", "a fence before indirect branches", ON_INDIRECT_BRANCH,
     {"spectre_v2=off", NULL},
     {"spectre_v2=*LFENCE*", "spectre_v2=*AMD retpoline*", "spectre_v2=*AMD ASM retpoline*"},
     .timing = {"callers-lfence", "callers", CALLERS_INDIRECT}},
    {"ibrs", "restricted branch speculation", ON_ENTRY, {"retbleed=off", NULL},
     .evidence = {"spectre_v2=Mitigation: IBRS", "spectre_v2=Mitigation: IBRS[!_]*",
      "spectre_v2=Mitigation: Indirect Branch Restricted Speculation*", "retbleed=Mitigation: IBRS*",
      "spectre_v2=Mitigation: Basic IBRS*", "spectre_v2=Mitigation: Kernel IBRS*"},
     .flushes = true, .is_checked = true},
    {"eibrs", "enhanced or automatic IBRS", ON_ENTRY, {"spectre_v2=off", NULL},
     {"spectre_v2=Mitigation: Enhanced*IBRS*", "spectre_v2=Vulnerable: eIBRS*",
      "retbleed=Mitigation: Enhanced IBRS*"}, .where = "indirect branches in the kernel, slightly",
     // Published sets disagree: from nothing on Ice Lake to 40 ns a call at 2.8 GHz on Cascade Lake.
     .at_most_cycles = 112, .origin = "what KernelSecurityBenchmarks found on Cascade Lake"},
    {"rsb-fill", "filling of the return predictor", ON_SWITCH, {"spectre_v2=off", NULL},
     {"spectre_v2=*RSB filling*"}, .timing = {"rsb-fill", NULL, 1}, .is_checked = true},
    // cond_mitigation
    {"ibpb", "a branch predictor barrier", ON_PROCESS_SWITCH, {"spectre_v2_user=off", NULL},
     {"spectre_v2_user=*IBPB: always-on*", "spec_rstack_overflow=Mitigation: IBPB on context switch*"},
     {{"spectre_v2_user=*IBPB: conditional*", PROCESS_ASKS_STIBP}},
     .timing = {"ibpb", "ibpb-reference", 1},
     .flushes = true, .refill_timing = {"ibpb-callers", "ibpb-callers-reference", 1},
     // A shell that starts programs lost 31 µs to each barrier on a Zen 5, which is the most seen.
     .at_most_refill_cycles = 130000},
    {"stibp", "separate branch prediction for SMT siblings", ON_USER_CODE,
     {"spectre_v2_user=off", NULL},
     {"spectre_v2_user=*STIBP: forced*", "spectre_v2_user=*STIBP: always-on*",
      "spectre_v2_user=*, STIBP", "spectre_v2_user=*, STIBP,*", "retbleed=*with STIBP protection*"},
     {{"spectre_v2_user=*STIBP: conditional*", PROCESS_ASKS_STIBP}}, .unless = SMT_IS_OFF,
     .where = "indirect branches in user code", .per = "indirect branch in user code",
     AT_MOST_A_MISPREDICTION},
    {"bhb-clear", "clearing of the branch history", ON_CALL, {"spectre_bhi=off", "nospectre_bhb"},
     {"spectre_bhi=*BHI: SW loop*", "spectre_bhb=Mitigation: *, BHB*",
      // arm64 says this only where it would otherwise have said that it clears the history.
      "spectre_bhb=Vulnerable: Unprivileged eBPF enabled"},
     // tramp_ventry
     .variant = {IS_ARM64, .paid_on = ON_ENTRY},
     // Newer arm64 kernels always clear it.
     .outlasts_off = "spectre_bhb", .distorts_counts = true, .timing = {"bhb-clear", NULL, 1}},
    {"bhi-dis", "the CPU's branch history control", ON_INDIRECT_BRANCH, {"spectre_bhi=off", NULL},
     {"spectre_bhi=*BHI: BHI_DIS_S*"},
     .where = "indirect branches in the kernel", AT_MOST_A_MISPREDICTION},
    {"ssbd", "the blocking of speculative store bypass", ON_USER_CODE,
     {"spec_store_bypass_disable=off", "ssbd=force-off"},
     {"spec_store_bypass=Mitigation: Speculative Store Bypass disabled"},
     {{"spec_store_bypass=*", PROCESS_ASKS_SSBD}}, .where = "loads that follow stores, in all code",
     .worst_case = {"ssbd", "ssbd-reference", 1}},
    // apply_ssbd. It keeps the kernel's own code guarded, whatever the process has asked for.
    {"ssbd-firmware", "firmware calls against store bypass", ON_ENTRY, {NULL, "ssbd=force-off"},
     .hints = {{"spec_store_bypass=Mitigation: *via prctl", LACKS_SSBS}}, .unless = SSBD_IS_FORCED},
    {"untrained-ret", "the untrained return thunk", ON_RETURN, {"retbleed=off", NULL},
     {"retbleed=*untrained return thunk*"}, .where = "every kernel entry and every kernel return",
     // set_return_thunk keeps only the later thunk. The untraining then ends in one Safe RET.
     .variant = {0, "safe-ret", ON_ENTRY, "untraining of the return predictor", SAFE_RET_TIMING},
     .gives_way_to = "entry-ibpb",
     .distorts_counts = true, .timing = {"callers-return-thunk", "callers", CALLERS_RETURNS}},
    {"call-depth", "call depth tracking", ON_RETURN,
     {"retbleed=off indirect_target_selection=off", NULL},
     {"retbleed=Mitigation: Stuffing*", "indirect_target_selection=*Stuffing RSB*"},
     .where = "every call and return in the kernel",
     .distorts_counts = true, .timing = {"call-depth", NULL, 16}},
    {"safe-ret", "Safe RET", ON_RETURN, {"spec_rstack_overflow=off", NULL},
     {"spec_rstack_overflow=*: [Ss]afe RET*"},
     .distorts_counts = true, .timing = SAFE_RET_TIMING, .is_checked = true},
    {"entry-ibpb", "a branch predictor barrier on entry", ON_ENTRY,
     {"retbleed=off spec_rstack_overflow=off", NULL},
     {"retbleed=Mitigation: IBPB*", "spec_rstack_overflow=Mitigation: IBPB",
      "spec_rstack_overflow=Mitigation: IBPB,*"},
     .where = "every kernel entry", .timing = {"ibpb", "ibpb-reference", 1},
     .flushes = true, .is_checked = true},
    {"its-thunks", "aligned branch thunks", ON_RETURN, {"indirect_target_selection=off", NULL},
     {"indirect_target_selection=*Aligned branch/return thunks*"},
     .where = "some indirect branches and returns in the kernel",
     // Only the returns in the lower half of a cache line take the thunk.
     .timing = {"callers-return-thunk", "callers", 2 * CALLERS_RETURNS}},
    {"gds-microcode", "microcode against GDS", ON_USER_CODE, {"gather_data_sampling=off", NULL},
     // Firmware can lock it on.
     {"gather_data_sampling=Mitigation: Microcode*"}, .outlasts_off = "gather_data_sampling",
     .where = "every vector gather, in all code", .per = "gather of 8 values",
     .timing = {"gather", "scalar-loads", 1}, .at_most_cost = 0.5, .origin = "Intel's analysis of GDS"},
    {"avx-off", "the ban on AVX", ON_USER_CODE, {"gather_data_sampling=off", NULL},
     {"gather_data_sampling=Mitigation: AVX disabled*"}, .where = "all code that would use AVX"},
    {"srbds-microcode", "microcode against SRBDS", ON_USER_CODE, {"srbds=off", NULL},
     {"srbds=Mitigation: Microcode*"},
     .where = "every RDRAND and RDSEED", .per = "RDRAND, in all", .timing = {"rdrand", NULL, 1}},
    {"bp-hardening", "branch predictor hardening", ON_SWITCH, {NULL, "nospectre_v2"},
     {"spectre_v2=Mitigation: Branch predictor hardening*"},
     .where = "every context switch and some faults"},
    {"rfi-flush", "an L1 cache flush", ON_ENTRY, .where = "every return to user space",
     .evidence = {"meltdown=Mitigation: RFI Flush*", "l1tf=Mitigation: RFI Flush*"}},
    {"ori31-barrier", "speculation barriers", ON_CALL, .where = "user copies in the kernel",
     .evidence = {"spectre_v1=*ori31 speculation barrier enabled*"}},
    {"stf-barrier", "a store forwarding barrier", ON_ENTRY,
     .evidence = {"spec_store_bypass=Mitigation: Kernel entry/exit barrier*"}},
    {"predictor-flush", "flushing of branch predictors", ON_SWITCH,
     .evidence = {"spectre_v2=*count cache flush*", "spectre_v2=*link stack flush*",
      "spectre_v2=*Branch predictor state flush*"}},
    {"limited-prediction", "limited branch prediction", ON_INDIRECT_BRANCH, {NULL, NULL},
     {"spectre_v2=*Indirect branch serialisation*", "spectre_v2=*Indirect branch cache disabled*",
      "spectre_v2=*limited branch prediction*", "spectre_v2=Mitigation: IBP disabled*"},
     .where = "indirect branches", AT_MOST_A_MISPREDICTION},
    {"expoline", "execute trampolines", ON_INDIRECT_BRANCH,
     .evidence = {"spectre_v2=Mitigation: execute trampolines*"}, AT_MOST_A_MISPREDICTION},
    {"xtheadvector-off", "the ban on the vector unit", ON_USER_CODE, {NULL, NULL},
     {"ghostwrite=Mitigation: xtheadvector disabled*"}, .where = "all code that would use it"},
    {"l1d-flush", "an L1 cache flush", ON_GUEST, {"l1tf=off", NULL}, {"l1tf=*cache flushes*"},
     .where = "entries into a guest", .at_most_cost = 0.5, .origin = "the kernel's l1tf.rst"},
    {"nx-huge-pages", "splitting of executable huge pages", ON_GUEST, {"kvm.nx_huge_pages=off", NULL},
     {"itlb_multihit=*Split huge pages*"}, .where = "guests' instruction fetches"},
    {"guest-ibpb", "a branch predictor barrier after guests", ON_GUEST_EXIT, {"vmscape=off", NULL},
     {"vmscape=Mitigation: IBPB*", "spec_rstack_overflow=Mitigation: IBPB on VMEXIT*"},
     .timing = {"ibpb", "ibpb-reference", 1}, .at_most_cycles = 7400,
     .origin = "what Behrens's MIT thesis of 2022 found on Zen"},
    {"guest-spec-reduce", "reduced speculation while guests run", ON_GUEST,
     {"spec_rstack_overflow=off", NULL},
     .evidence = {"spec_rstack_overflow=Mitigation: Reduced Speculation*"}},
    {"guest-verw", "clearing of CPU buffers for guests", ON_GUEST_ENTRY, PRICED_AS_VERW,
     .evidence = {"mmio_stale_data=*Clear CPU buffers*", "tsa=Mitigation: Clear CPU buffers: VM*"}},
    {"guest-bhb-clear", "clearing of the branch history after guests", ON_GUEST_EXIT,
     .evidence = {"spectre_bhi=*KVM: SW loop*"}, .timing = {"bhb-clear", NULL, 1}},
    {"pbrsb", "one call and a fence after guests", ON_GUEST_EXIT,
     .evidence = {"spectre_v2=*PBRSB-eIBRS: SW sequence*"}, .timing = {"pbrsb", NULL, 1}},
    {0},
};

#define SMT "SMT (vulnerable|disabled|mitigated|Host state unknown)"
#define BUFFERS "Clear CPU buffers( attempted)?|no microcode|TSX disabled|" SMT
#define BY_MICROCODE "No microcode|Microcode|Unknown: Dependent on hypervisor status"
#define POWER_FLUSH "RFI Flush|L1D private per thread"
// spectre_v2_show_state prints this alone, without the fields that tell of the rest.
#define HIDDEN_BY_EBPF "eIBRS.* with unpriv"
#define SPECTRE_V2_OFF "nospectre_v2|spectre_v2=off"

// After cpu_vuln_blacklist. For MDS and L1TF, they are the Core models from before those were known.
#define INTEL(models) "GenuineIntel 6 (" models ")"
#define AMD(families) "(AuthenticAMD|HygonGenuine) (" families ") .*"
#define NEHALEM "26|30|31|37|44|46|47"
#define SANDY_BRIDGE_TO_IVY_XEON "42|45|62"
#define IVY_TO_BROADWELL_CLIENTS "58|60|61|69|70|71"
#define HASWELL_BROADWELL_XEONS "63|79|86"
#define SANDY_BRIDGE_TO_BROADWELL \
    SANDY_BRIDGE_TO_IVY_XEON "|" IVY_TO_BROADWELL_CLIENTS "|" HASWELL_BROADWELL_XEONS
#define SKYLAKE "78|85|94|142|158"
#define COMET_LAKE "165|166"
#define ICE_AND_ROCKET_LAKE "106|108|126|167"
#define TIGER_LAKE "140|141"
#define ALDER_AND_RAPTOR_LAKE "151|154|183|186|190|191"
#define GOLDMONT "92|95|122"
#define TREMONT "134|150|156"
#define LATER_INTEL "143|170|173|175|181|189|197|198|207"
#define INTEL_UP_TO_SKYLAKE INTEL(NEHALEM "|" SANDY_BRIDGE_TO_BROADWELL "|" SKYLAKE)

const Vulnerability vulnerability_table[] = {
    {"meltdown", "meltdown", "Meltdown", "CVE-2017-5754", USER_KERNEL, FAMILY_NONE,
     {"pti=off", "kpti=0"}, .spellings = "pti nopti kpti",
     .wording = "PTI|Unknown \\(XEN PV detected, hypervisor mitigation required\\)|" POWER_FLUSH,
     .when_off = "Vulnerable"},
    {"spectre_v1", "spectre_v1", "Spectre variant 1, by SWAPGS", "CVE-2017-5753 CVE-2019-1125",
     USER_KERNEL, FAMILY_NONE, {"nospectre_v1", NULL}, .spellings = "spectre_v1 nospectre_v1",
     .wording = "(usercopy/swapgs barriers and )?__user pointer sanitization"
                "( and usercopy barriers only)?|no swapgs barriers|"
                "ori31 speculation barrier enabled",
     .on = "usercopy/swapgs", .when_off = "Vulnerable*"},
    {"spectre_v2", "spectre_v2", "Spectre variant 2, against the kernel",
     "CVE-2017-5715 CVE-2022-26373 CVE-2022-27672 CVE-2022-28693", INTO_KERNEL, FAMILY_BRANCHES,
     {"spectre_v2=off", "nospectre_v2"}, .spellings = "spectre_v2 nospectre_v2",
     .wording = "Retpolines|LFENCE|IBRS|Enhanced( / Automatic)? IBRS( \\+ (LFENCE|Retpolines))?|"
                "Full (generic |AMD )?retpoline|Minimal (generic|AMD) ASM retpoline|"
                "eIBRS(\\+LFENCE)? with unprivileged eBPF( and SMT)?|IBRS_FW|RSB filling|"
                "IBPB(: (always-on|conditional|disabled)| \\(Intel v4\\))?|"
                "STIBP(: (disabled|forced|always-on|conditional))?|"
                "PBRSB-eIBRS: (SW sequence|Vulnerable|Not affected)|KVM: SW loop|"
                "BHI: (Not affected|BHI_DIS_S|SW loop|Retpoline|Vulnerable)|"
                "CSV2|Branch predictor hardening|(but not )?BHB|Unprivileged eBPF enabled|"
                "execute trampolines|etokens|limited branch prediction|"
                "Software (count cache|link stack) flush( \\(hardware accelerated\\))?|"
                "Indirect branch (serialisation \\(kernel only\\)|cache disabled)|"
                "Branch predictor state flush",
     .when_off = "Vulnerable*", .weakened_by = "spectre_v2=retpoline,(lfence|amd)|noibrs|noibpb",
     .takes_along = {"spectre_v2_user=*", "spectre_bhi=*", "spectre_bhb=*", "retbleed=*IBRS*",
                     "retbleed=*Stuffing*", "indirect_target_selection=*",
                     "spec_rstack_overflow=*context switch*"}},
    {"spectre_v2_user", "spectre_v2", "Spectre variant 2, between programs", "CVE-2017-5715",
     BETWEEN_TASKS, FAMILY_BRANCHES, {"spectre_v2_user=off", NULL},
     .on = "\\b(IBPB|STIBP)(?!: disabled)|" HIDDEN_BY_EBPF, .when_off = "*",
     .takes_along = {"spec_rstack_overflow=*context switch*"}},
    // no_guest_host alone switches all of it off, and no_user_kernel a part.
    {"spectre_bhi", "spectre_v2", "Branch History Injection",
     "CVE-2022-0001 CVE-2022-0002 CVE-2024-2201", INTO_KERNEL, FAMILY_BRANCHES,
     {"spectre_bhi=off", NULL}, .spellings = "spectre_bhi nospectre_bhb",
     .on = "BHI: (?!Not affected|Vulnerable$)|" HIDDEN_BY_EBPF, .when_off = "*BHI: Vulnerable",
     .weakened_by = "spectre_bhi=vmexit",
     .hold = "spectre_bhi=on", .hold_when = "BHI: (?!Not affected|Vulnerable$)|" HIDDEN_BY_EBPF},
    {"spectre_bhb", "spectre_v2", "Spectre-BHB", "CVE-2022-23960", INTO_KERNEL, FAMILY_BRANCHES,
     {NULL, "nospectre_bhb"}, .on = ", BHB|Unprivileged eBPF enabled", .when_off = "*not BHB"},
    {"spec_store_bypass", "spec_store_bypass", "Speculative Store Bypass", "CVE-2018-3639",
     USER_USER, FAMILY_NONE, {"spec_store_bypass_disable=off", "ssbd=force-off"},
     .spellings = "spec_store_bypass_disable nospec_store_bypass_disable ssbd",
     .wording = "Speculative Store Bypass disabled( via prctl( and seccomp)?)?|"
                "Kernel entry/exit barrier \\(\\w+\\)",
     .when_off = "Vulnerable"},
    {"l1tf", "l1tf", "L1 Terminal Fault", "CVE-2018-3620 CVE-2018-3646",
     INTO_KERNEL | CROSS_THREAD, FAMILY_NONE, {"l1tf=off", NULL},
     .wording = "PTE Inversion|VMX: (vulnerable|(conditional )?cache flushes|EPT disabled|"
                "flush not necessary)|" SMT "|" POWER_FLUSH,
     .when_off = "Mitigation: PTE Inversion*", .affects = INTEL_UP_TO_SKYLAKE,
     .weakened_by = "kvm[-_]intel.vmentry_l1d_flush=never",
     // l1tf_select_mitigation
     .off_ignored_beside = "mitigations=auto,nosmt"},
    {"mds", "mds", "Microarchitectural Data Sampling",
     "CVE-2018-12126 CVE-2018-12127 CVE-2018-12130 CVE-2019-11091", EVERY_PATH, FAMILY_BUFFERS,
     {"mds=off", NULL}, .wording = BUFFERS, .when_off = "Vulnerable; *",
     .affects = INTEL_UP_TO_SKYLAKE},
    {"tsx_async_abort", "tsx_async_abort", "TSX Asynchronous Abort", "CVE-2019-11135", EVERY_PATH,
     FAMILY_BUFFERS, {"tsx_async_abort=off", NULL},
     .wording = BUFFERS, .on = "Clear CPU buffers", .when_off = "Vulnerable"},
    {"mmio_stale_data", "mmio_stale_data", "MMIO Stale Data",
     "CVE-2022-21123 CVE-2022-21125 CVE-2022-21166", EVERY_PATH, FAMILY_BUFFERS,
     {"mmio_stale_data=off", NULL},
     .wording = BUFFERS "|Unknown: No mitigations", .when_off = "Vulnerable",
     .affects = INTEL(HASWELL_BROADWELL_XEONS "|" SKYLAKE "|" COMET_LAKE "|" ICE_AND_ROCKET_LAKE
                      "|" TREMONT)},
    {"reg_file_data_sampling", "reg_file_data_sampling", "Register File Data Sampling",
     "CVE-2023-28746", EVERY_PATH, FAMILY_BUFFERS, {"reg_file_data_sampling=off", NULL},
     .wording = "No microcode|Clear Register File", .when_off = "Vulnerable",
     .affects = INTEL(ALDER_AND_RAPTOR_LAKE "|" GOLDMONT "|" TREMONT)},
    {"tsa", "tsa", "Transient Scheduler Attacks", "CVE-2024-36350 CVE-2024-36357 CVE-2026-0004",
     EVERY_PATH, FAMILY_BUFFERS, {"tsa=off", NULL},
     .wording = BUFFERS "|No microcode|Clear CPU buffers: (user/kernel boundary|VM)",
     .when_off = "Vulnerable", .hold = "tsa=on", .hold_when = "^Mitigation: Clear CPU buffers$",
     .weakened_by = "tsa=(user|vm)", .affects = AMD("25|26")},
    {"srbds", "srbds", "Special Register Buffer Data Sampling", "CVE-2020-0543", EVERY_PATH,
     FAMILY_NONE, {"srbds=off", NULL},
     .wording = BY_MICROCODE "|TSX disabled", .on = "^Mitigation: Microcode",
     .when_off = "Vulnerable",
     .affects = INTEL(IVY_TO_BROADWELL_CLIENTS "|78|94|142|158")},
    {"gather_data_sampling", "gather_data_sampling", "Gather Data Sampling (Downfall)",
     "CVE-2022-40982", EVERY_PATH, FAMILY_NONE, {"gather_data_sampling=off", NULL},
     .wording = BY_MICROCODE "|Microcode \\(locked\\)|AVX disabled|no microcode",
     .when_off = "Vulnerable*",
     .affects = INTEL(SKYLAKE "|" COMET_LAKE "|" ICE_AND_ROCKET_LAKE "|" TIGER_LAKE)},
    {"retbleed", "retbleed", "Retbleed", "CVE-2022-29900 CVE-2022-29901",
     INTO_KERNEL | CROSS_THREAD, FAMILY_BRANCHES, {"retbleed=off", NULL},
     .wording = "(Enhanced )?IBRS|Stuffing|untrained return thunk( / IBPB on non-AMD based uarch)?|"
                "IBPB|SMT enabled with STIBP protection|" SMT,
     .when_off = "Vulnerable",
     // retbleed_select_mitigation: Intel's CPUs need IBRS, which these choices of spectre_v2 lack.
     .weakened_by = SPECTRE_V2_OFF "|spectre_v2=(on|retpoline.*)|retbleed=.*(unret|ibpb).*",
     .affects = AMD("21|22|23|24") "|" INTEL(SKYLAKE "|" COMET_LAKE "|102|126|138|167")},
    {"spec_rstack_overflow", "spec_rstack_overflow", "Speculative Return Stack Overflow (Inception)",
     "CVE-2023-20569", INTO_KERNEL | USER_USER | GUEST_GUEST, FAMILY_BRANCHES,
     {"spec_rstack_overflow=off", NULL},
     .wording = "(no )?[Ss]afe RET|([Nn]o )?[Mm]icrocode|SMT disabled|Reduced Speculation|"
                "IBPB( on VMEXIT only| on context switch)?",
     .on = "^Mitigation|: Microcode", .when_off = "Vulnerable*",
     // set_return_thunk
     .takes_along = {"retbleed=*untrained*"},
     .hold = "spec_rstack_overflow=safe-ret", .hold_when = "VMEXIT only|Reduced Speculation",
     .weakened_by = "spec_rstack_overflow=(microcode|ibpb-vmexit)", .affects = AMD("23|24|25|26")},
    {"indirect_target_selection", "indirect_target_selection", "Indirect Target Selection",
     "CVE-2024-28956", INTO_KERNEL, FAMILY_BRANCHES, {"indirect_target_selection=off", NULL},
     .wording = "Vulnerable|KVM: Not affected|Aligned branch/return thunks|Retpolines|Stuffing RSB",
     .when_off = "Vulnerable",
     // its_select_mitigation
     .weakened_by = SPECTRE_V2_OFF "|spectre_v2=.*,(lfence|amd)|indirect_target_selection=vmexit",
     .affects = INTEL("85|142|158|" COMET_LAKE "|" ICE_AND_ROCKET_LAKE "|" TIGER_LAKE)},
    {"vmscape", "vmscape", "VMSCAPE", "CVE-2025-40300", GUEST_HOST, FAMILY_NONE,
     {"vmscape=off", NULL},
     .wording = "IBPB before exit to userspace|IBPB on VMEXIT", .when_off = "Vulnerable",
     .also_served_by = "entry-ibpb", .vectors_since = "6.18",
     .affects = AMD("23|24|25|26") "|" INTEL(SANDY_BRIDGE_TO_BROADWELL "|" SKYLAKE "|" COMET_LAKE
                                             "|102|" ALDER_AND_RAPTOR_LAKE "|" LATER_INTEL)},
    {"itlb_multihit", "itlb_multihit", "iTLB multihit", "CVE-2018-12207", GUEST_HOST, FAMILY_NONE,
     {"kvm.nx_huge_pages=off", NULL},
     .wording = "VMX (unsupported|disabled)|Split huge pages|Processor vulnerable",
     .on = "Split huge pages", .when_off = "KVM: *", .vectors_since = NO_KERNEL,
     .weakened_by = "kvm.nx_huge_pages=[Nn]",
     // itlb_multihit_show_state
     .when_idle = "KVM: Mitigation: VMX disabled", .when_busy = "KVM: Mitigation: Split huge pages",
     .when_busy_and_off = "KVM: Vulnerable"},
    {"ghostwrite", "ghostwrite", "GhostWrite", "", EVERY_PATH, .wording = "xtheadvector disabled"},
    {"old_microcode", "old_microcode", "Old microcode", "", EVERY_PATH,
     .wording = "Unknown: running under hypervisor"},
    {0},
};

const ProtectionException protection_exceptions[] = {
    // From Zen 5 on, SRSO does not cross from user space to the kernel, so only guests are left.
    {PROTECTION_PROTECTED, "spec_rstack_overflow=Mitigation: IBPB on VMEXIT only",
     .needs = IS_ZEN_5_OR_LATER},
    // cpu_bugs_smt_update. Intel's eIBRS has STIBP built in, and shows no such field.
    {PROTECTION_PARTIAL, "vmscape=Mitigation*", 0, "spectre_v2=*STIBP: conditional*"},
    {PROTECTION_PARTIAL, "vmscape=Mitigation*", SMT_IS_ON, "spectre_v2=*STIBP: disabled*"},
    {0},
};

const TextNote text_notes[] = {
    {NOTE_HIDDEN, "spectre_v2=Vulnerable: eIBRS*unprivileged eBPF*",
     "While unprivileged eBPF is allowed, the kernel does not show its fields for BHI, IBPB and "
     "STIBP. So it is not known whether bhb-clear, bhi-dis, ibpb or stibp is paid too. Set the "
     "sysctl kernel.unprivileged_bpf_disabled to 1 to see them."},
    // arch_seccomp_spec_mitigate
    {"seccomp", "spec_store_bypass=*via prctl and seccomp*",
     "Every process with a seccomp filter also pays for ssbd, unless its filter opts out. Most "
     "containers, browsers and sandboxed services have one. With spec_store_bypass_disable=prctl, "
     "the default since Linux 5.16, only processes that ask for it pay."},
    {0},
};
// clang-format on
