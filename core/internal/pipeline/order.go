package pipeline

// A constraint is one reason for the order of the Table. A test holds the table to all of them, so whoever moves a
// pass learns what depended on its place.
type constraint struct {
	earlier  string
	relation relation
	later    string
	reason   string
}

// A relation says which runs of two passes a constraint is about, since a pass may run several times.
type relation uint8

const (
	// prepares: the later pass never runs until the earlier one has.
	prepares relation = iota
	// leavesWorkFor: the later pass runs again after the earlier one's last run.
	leavesWorkFor
)

var constraints = []constraint{
	// Reading.
	{"parse", prepares, "verify", "there is no module before"},
	{"verify", prepares, "find-kernels", "every later pass takes the IR to be well typed"},
	{"restate-dump", prepares, "find-kernels", "it takes parameters out of kernels, whose signatures are read then"},
	{"find-kernels", prepares, "read-stages", "C for Metal marks its kernels only by an attribute"},
	{"read-stages", prepares, "simplify", "the outputs that a shader writes must not depend on what a pass can prove"},
	{"read-metadata", prepares, "apply-float-controls", "a kernel's own float control wins over the options"},
	{"apply-float-controls", prepares, "link-builtins", "built-ins are linked for the strictest float mode of the module"},
	{"mark-explicit", prepares, "expand-assembly", "a function that only explicit SIMD calls may have inline vISA too"},
	{"read-metadata", prepares, "fit-assembly", "a size that the kernel or the options require wins"},
	{"fit-assembly", prepares, "expand-lane-assembly", "where a lane's elements lie depends on the sub-group size"},
	{"link-builtins", prepares, "round-correctly", "linking turns calls of sqrt into the intrinsic that is marked"},

	// Optimizing.
	{"link-builtins", prepares, "inline", "built-ins are always inlined"},
	{"inline", prepares, "drop-others", "until then, a kernel decides which functions survive"},
	{"link-builtins", prepares, "lower-bfloat", "a built-in's overload is chosen by the types as written"},
	{"lower-bfloat", prepares, "simplify", "the optimizer takes a float of 16 bits for a half"},
	{"lower-bfloat", prepares, "expand-formats", "it rounds with the intrinsic"},
	{"inline", prepares, "settle-barriers", "each kernel numbers its own barriers"},
	{"settle-barriers", prepares, "drain-barriers", "it knows only whole barriers"},
	{"expand-gep", prepares, "sroa", "it cuts variables up by byte offsets"},
	{"expand-gep", prepares, "bind-buffers", "a buffer's address is a constant expression until then"},
	{"bind-buffers", prepares, "simplify", "the start of a buffer is a null pointer, which would be taken for a fault"},
	{"inline", prepares, "promote-volatile", "a global stays in memory if a function that remains names it"},
	{"promote-volatile", leavesWorkFor, "mem2reg", "it makes a private variable of each global"},
	{"mem2reg", prepares, "unroll-loops", "a loop's counter must be a phi for its trips to be counted"},
	{"unroll-loops", prepares, "select-from-arrays", "most indexes into an array are constants only then"},
	{"form-rotations", leavesWorkFor, "expand-intrinsics", "not every GPU can rotate"},
	{"lower-memory", prepares, "reduce-strength", "it takes addresses as integers"},
	{"reduce-strength", prepares, "licm", "a counter of addresses takes the place of the invariants in them"},
	{"mem2reg", prepares, "bind-images", "a handle cannot be traced through memory"},
	{"expose-images", prepares, "bind-images", "a handle cannot be traced through memory, with optimization off either"},
	{"inline", prepares, "bind-images", "only a kernel knows where its images are bound"},

	{"scalarize", prepares, "simplify-shader", "it takes only scalars"},
	{"simplify-shader", leavesWorkFor, "dce", "it leaves behind what it has replaced"},
	{"push-analysis", prepares, "push-literals", "they get the registers that other constants leave"},

	// Calls.
	{"divide-by-constants", prepares, "library-calls", "a division in the library no longer shows its divisor"},
	{"dce", prepares, "library-calls", "it refuses built-ins that cannot work, which dead code may call"},
	{"library-calls", leavesWorkFor, "inline", "built-ins are always inlined"},
	{"forbid-calls", prepares, "choose-calls", "an indirect call must be refused while it still is one"},
	{"choose-calls", prepares, "mark-stack-calls", "recursion through a pointer shows only in direct calls"},
	{"choose-calls", prepares, "return-traps", "every call must be direct"},
	{"choose-calls", prepares, "inline-choices", "it inlines some of the direct calls that were made"},
	{"choose-calls", prepares, "flatten-signatures", "a function and all its calls change together"},
	{"end-at-traps", prepares, "return-traps", "a trap must end its block"},
	{"return-traps", prepares, "drain-barriers", "a kernel must see the traps of the functions that it calls"},
	{"flatten-signatures", leavesWorkFor, "scalarize", "it takes aggregates and vectors apart, and builds them again"},

	// Types and operations.
	{"refuse-explicit-intrinsics", prepares, "scalarize", "a region has no meaning for one element"},
	{"scalarize", prepares, "legalize-integers", "it takes only plain arithmetic on scalars"},
	{"lower-switch", prepares, "legalize-integers", "it takes only plain arithmetic on scalars"},
	{"expand-intrinsics", prepares, "legalize-integers", "it takes only plain arithmetic on scalars"},
	{"lower-memory", leavesWorkFor, "expand-intrinsics", "the passes since its first run make intrinsics too"},
	{"expand-overflow", prepares, "split-aggregates", "an overflow check gives a struct"},

	// Memory.
	{"expand-gep", prepares, "lower-memory", "it takes addresses as byte offsets"},
	{"expand-memory-intrinsics", prepares, "lower-memory", "it takes only loads, stores and atomics"},
	{"scalarize", prepares, "lower-memory", "it leaves alone a function that still has aggregates"},
	{"legalize-integers", prepares, "lower-memory", "it leaves alone a function that still has unusual widths"},
	{"program-scope", prepares, "lower-memory", "a variable needs its place before its address can be lowered"},
	{"lower-memory", prepares, "drop-others-with-variables", "until then, a kernel decides which variables survive"},
	{"lower-memory", prepares, "push-analysis", "it looks for loads of dwords at an offset"},
	{"lower-memory", prepares, "emulate-int64", "lowering memory wants to see addresses whole"},
	{"promote-int8", prepares, "check-legal", "the back end takes bytes only next to memory"},
	{"emulate-int64", prepares, "check-legal", "the back end takes only the 64-bit operations of the target"},

	// Explicit SIMD.
	{"place-private", prepares, "form-messages", "a variable needs its place before it can be loaded"},
	{"form-messages", leavesWorkFor, "split-aggregates", "a cmpxchg gives a struct"},
	{"form-messages", prepares, "split-int64", "messages compute addresses in 64 bits"},
	{"split-int64", leavesWorkFor, "expand-vector-intrinsics", "simplifying the halves may make intrinsics"},
	{"form-regions", prepares, "collapse-regions", "there are no chains of regions before"},
	{"form-regions", prepares, "check-vector-legal", "the back end reaches elements only through regions"},

	// The back end.
	{"simplify-cfg", leavesWorkFor, "layout-blocks", "a change to the graph undoes the order of the blocks"},
	{"simplify", leavesWorkFor, "copy-for-exits", "it would take the copies away"},
	{"layout-blocks", prepares, "merge-uniform-loads", "what is uniform follows from the order of the blocks"},
	{"layout-blocks", prepares, "uniformity", "where channels park follows from the order of the blocks"},
	{"layout-blocks", prepares, "bale", "whether a write can be in place follows from the order of the blocks"},
	{"describe-source", prepares, "fit-to-driver", "it checks the required work-group size"},
	{"coalesce", prepares, "tidy-branches", "the blocks that it removes held only the copies of phis"},
	{"coalesce", prepares, "guard", "merging variables changes which writes parked channels can see"},
	{"guard", prepares, "conform", "the instructions that it adds must obey the rules too"},
	{"conform", prepares, "schedule", "timing is known only of instructions that the hardware has"},
	{"conform", prepares, "allocate-registers", "it adds temporaries, and raises the alignment of variables"},
	{"schedule", prepares, "allocate-registers", "the order of instructions decides the register pressure"},
	{"allocate-registers", prepares, "emit", "machine instructions name registers"},
	{"emit", prepares, "work-around", "workarounds must see spills too, and no vISA text may hold one"},
	{"loop-over-a64", prepares, "work-around", "its branches need workarounds of their own"},
	{"work-around", prepares, "scoreboard", "the instructions that it adds have dependencies too"},
	{"scoreboard", prepares, "compact", "it adds instructions, and fills in a field of the others"},
	{"scoreboard", prepares, "describe-for-driver", "preemption depends on the final count of instructions"},
	{"compact", prepares, "validate", "what is judged must be what is encoded"},
}
