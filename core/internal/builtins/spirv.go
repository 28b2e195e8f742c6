package builtins

import (
	"slices"
	"strings"
	"sync"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// SYCL compilers and llvm-spirv write a SPIR-V instruction as a call: __spirv_, its name, and
// perhaps decorations, as in __spirv_ConvertFToS_Rint_sat_rte. Each is mapped here to the OpenCL
// function that it stands for. Integers have no sign in SPIR-V: the instruction's name gives them one.

const spirvPrefix = "__spirv_"

// SPIR-V's scopes.
const (
	workGroupScope = 2
	subGroupScope  = 3
)

var (
	instructions     table
	instructionsOnce sync.Once
)

func findSPIRV(name string) builder {
	name, ok := strings.CutPrefix(name, spirvPrefix)
	if !ok {
		return nil
	}
	instructionsOnce.Do(func() {
		instructions = table{}
		addSPIRVTests(instructions)
		addSPIRVMemory(instructions)
		addSPIRVAtomics(instructions)
		addSPIRVGroups(instructions)
		addSPIRVIntel(instructions)
	})
	op, decorations, _ := strings.Cut(name, "_")
	return func(c *call) *ir.Value {
		c = c.with(c.result, slices.Clone(c.args)...)
		c.setSign(false)
		switch b, ok := instructions[op]; {
		case ok:
			return only(b.params, b.build)(c)
		case op == "ocl":
			return c.extendedInstruction(decorations)
		case strings.Contains(op, "Convert"):
			return c.spirvConversion(op, strings.Split(strings.ToLower(decorations), "_"))
		}
		return c.variableQuery(strings.TrimPrefix(op, "BuiltIn"), decorations)
	}
}

func (c *call) setSign(unsigned bool) {
	for i := range c.args {
		c.args[i].unsigned = unsigned
	}
}

// extendedNames gives OpenCL C's names for the instructions of OpenCL.std that have others.
var extendedNames = [...][2]string{{"fclamp", "clamp"}, {"fmax_common", "max"}, {"fmin_common", "min"}}

// extendedInstruction emits an instruction of the OpenCL.std set.
func (c *call) extendedInstruction(name string) *ir.Value {
	name, _, _ = strings.Cut(name, "_R")
	name, isUnsigned := strings.CutPrefix(strings.TrimPrefix(name, "s_"), "u_")
	c.setSign(isUnsigned || name == "nan")
	for _, pair := range extendedNames {
		if name == pair[0] {
			name = pair[1]
		}
	}
	switch {
	case name == "upsample" && len(c.args) == 2:
		c.args[1].unsigned = true
	case strings.HasPrefix(name, "vload") && len(c.args) >= 2:
		return c.with(c.result, c.args[:2]...).invoke(withLanes(name, c.result))
	case strings.HasPrefix(name, "vstore") && len(c.args) >= 3:
		name, rounded := strings.CutSuffix(name, "_r")
		name = withLanes(name, c.args[0].Type)
		if rounded {
			mode, ok := c.selector(3, len(roundings)-1)
			if !ok {
				return nil
			}
			name += roundings[mode+1].suffix
		}
		return c.with(c.result, c.args[:3]...).invoke(name)
	}
	return c.invoke(name)
}

// withLanes puts t's length in the place of the n that ends a name such as vloadn.
func withLanes(name string, t *ir.Type) string {
	if stem, ok := strings.CutSuffix(name, "n"); ok {
		return stem + strings.TrimLeft(numberType(t, false).Text, "abcdefghijklmnopqrstuvwxyz")
	}
	return name
}

// selector reads operand i, which must be a constant below limit.
func (c *call) selector(i, limit int) (int, bool) {
	if i >= len(c.args) || !isSelector(c.args[i].Value) || c.args[i].Imm >= uint64(limit) {
		return 0, false
	}
	return int(c.args[i].Imm), true
}

// spirvConversions gives the signedness of each conversion's operand and result.
var spirvConversions = [...]struct {
	name                     string
	fromUnsigned, toUnsigned bool
}{
	{"ConvertFToS", false, false}, {"ConvertFToU", false, true}, {"ConvertSToF", false, false}, {"ConvertUToF", true, false},
	{"SConvert", false, false}, {"UConvert", true, true}, {"FConvert", false, false},
	{"SatConvertSToU", false, true}, {"SatConvertUToS", true, false},
}

func (c *call) spirvConversion(op string, decorations []string) *ir.Value {
	for _, row := range spirvConversions {
		if row.name != op {
			continue
		}
		how := conversion{unsigned: row.toUnsigned, saturate: strings.HasPrefix(op, "Sat") || slices.Contains(decorations, "sat")}
		for _, decoration := range decorations {
			if mode, ok := parseRounding("_" + decoration); ok {
				how.mode = mode
			}
		}
		c.setSign(row.fromUnsigned)
		return how.build(c)
	}
	return nil
}

// as is the built-in of another name.
func as(name string) builder { return func(c *call) *ir.Value { return c.invoke(name) } }

// In these calls a truth value is an i1 or, in a vector, may be a byte that holds 0 or 1.
func addSPIRVTests(t table) {
	for _, pair := range [...][2]string{
		{"IsNan", "isnan"}, {"IsInf", "isinf"}, {"IsFinite", "isfinite"}, {"IsNormal", "isnormal"}, {"SignBitSet", "signbit"},
		{"Ordered", "isordered"}, {"Unordered", "isunordered"}, {"LessOrGreater FOrdNotEqual", "islessgreater"},
		{"FOrdEqual", "isequal"}, {"FUnordNotEqual", "isnotequal"}, {"FOrdLessThan", "isless"}, {"FOrdLessThanEqual", "islessequal"},
		{"FOrdGreaterThan", "isgreater"}, {"FOrdGreaterThanEqual", "isgreaterequal"},
	} {
		t.add(pair[0], "F*", func(c *call) *ir.Value {
			truth := c.with(c.result.WithScalar(ir.I1), c.args...).invoke(pair[1])
			if truth == nil || !isInteger(c.result.Scalar()) {
				return nil
			}
			return c.Cast(ir.OpZExt, truth, c.result)
		})
	}
	for _, name := range [...]string{"Any", "All"} {
		t.add(name, "I", func(c *call) *ir.Value {
			return c.with(c.result, signed(c.CompareInt(ir.NE, c.args[0].Value, 0))).invoke(strings.ToLower(name))
		})
	}
	t.add("Dot", "*", as("dot"))
	t.add("BitCount", "*", as("popcount"))
	t.add("BitReverse", "I", func(c *call) *ir.Value { return c.Intrinsic(ir.BitReverse, c.args[0].Type, c.args[0].Value) })
}

// The bits of SPIR-V's memory semantics.
const (
	acquireSemantics = 0x2
	releaseSemantics = 0x4
	orderSemantics   = 0x1e
	// memoryShift brings the bits for work-group and cross-work-group memory to OpenCL's fence flags.
	memoryShift    = 8
	imageSemantics = 0x800
)

// fenceFlags is what OpenCL calls the memory in operand i. It is a constant if that is one.
func (c *call) fenceFlags(i int) operand {
	semantics := c.word(i)
	if semantics.Op != ir.OpConst {
		return unsigned(semantics)
	}
	flags := int(semantics.Imm >> memoryShift & fenceAll)
	if semantics.Imm&imageSemantics != 0 {
		flags |= fenceImage
	}
	return unsigned(int32Of(flags))
}

func addSPIRVMemory(t table) {
	t.add("ControlBarrier", "iii", func(c *call) *ir.Value {
		return c.with(c.result, c.fenceFlags(2)).inScope(c.args[0], "barrier")
	})
	t.add("MemoryBarrier", "ii", func(c *call) *ir.Value { return c.fence(c.fenceFlags(1).Value) })
	t.add("GroupAsyncCopy", "ipPii?", func(c *call) *ir.Value {
		if !c.args[0].IsInt(workGroupScope) {
			return nil
		}
		return c.with(c.result, c.args[1:]...).invoke("async_work_group_strided_copy")
	})
	t.add("GroupWaitEvents", "ii?", func(c *call) *ir.Value {
		return c.with(c.result, unsigned(int32Of(fenceAll))).inScope(c.args[0], "barrier")
	})
	t.add("GenericCastToPtrExplicit", "Pi", castFromGeneric)
	t.add("GenericPtrMemSemantics", "P", func(c *call) *ir.Value {
		return c.BinaryInt(ir.OpShl, c.with(ir.I32, c.args...).invoke("get_fence"), memoryShift)
	})
}

// memoryOrder is what C11 calls the order in operand i, or a stronger one.
func (c *call) memoryOrder(i int) operand {
	order := sequentiallyConsistent
	if semantics := c.word(i); semantics.Op == ir.OpConst {
		switch semantics.Imm & orderSemantics {
		case 0:
			order = relaxed
		case acquireSemantics:
			order = acquire
		case releaseSemantics:
			order = release
		}
	}
	return signed(int32Of(order))
}

// An atomic instruction takes a pointer, a scope and semantics, and then its values.
func addSPIRVAtomics(t table) {
	add := func(names, params, name string, isUnsigned bool, values func(c *call) []operand) {
		t.add(names, "Pii"+params, func(c *call) *ir.Value {
			pointer := operand{c.args[0].Value, isUnsigned, ir.I32}
			if isNumber(c.result) && c.result != ir.I1 {
				pointer.pointee = c.result
			} else if params != "" {
				pointer.pointee = c.args[3].Type
			}
			args := append([]operand{pointer}, values(c.with(pointer.pointee, c.args...))...)
			if name == "cmpxchg" {
				return ordered(3, func(c *call) *ir.Value { return c.with(c.result, args...).invoke("atomic_cmpxchg") })(
					c.with(c.result, append(args, c.memoryOrder(2))...))
			}
			return c.with(c.result, append(args, c.memoryOrder(2))...).invoke("atomic_" + name + "_explicit")
		})
	}
	given := func(c *call) []operand { return c.args[3:] }
	for _, pair := range [...][2]string{
		{"AtomicIAdd AtomicFAddEXT", "fetch_add"}, {"AtomicISub", "fetch_sub"}, {"AtomicExchange", "exchange"}, {"AtomicStore", "store"},
		{"AtomicSMin AtomicFMinEXT", "fetch_min"}, {"AtomicSMax AtomicFMaxEXT", "fetch_max"},
		{"AtomicAnd", "fetch_and"}, {"AtomicOr", "fetch_or"}, {"AtomicXor", "fetch_xor"},
	} {
		add(pair[0], "n", pair[1], false, given)
	}
	add("AtomicUMin", "i", "fetch_min", true, given)
	add("AtomicUMax", "i", "fetch_max", true, given)
	add("AtomicLoad", "", "load", false, given)
	add("AtomicFlagTestAndSet", "", "flag_test_and_set", false, given)
	add("AtomicFlagClear", "", "flag_clear", false, given)
	one := func(c *call) []operand { return []operand{signed(ir.ConstBits(bitsType(c.result), 1))} }
	add("AtomicIIncrement", "", "fetch_add", false, one)
	add("AtomicIDecrement", "", "fetch_sub", false, one)
	add("AtomicCompareExchange AtomicCompareExchangeWeak", "inn", "cmpxchg", false, func(c *call) []operand {
		return []operand{c.args[5], c.args[4]}
	})
}

// inScope emits the work_group_ or the sub_group_ function, as a constant scope says.
func (c *call) inScope(scope operand, name string) *ir.Value {
	switch {
	case scope.IsInt(workGroupScope):
		return c.invoke("work_group_" + name)
	case scope.IsInt(subGroupScope):
		return c.invoke("sub_group_" + name)
	}
	return nil
}

// A group instruction takes a scope first. A reduction or a scan takes its span next.
func addSPIRVGroups(t table) {
	for _, pair := range [...][2]string{
		{"GroupAll GroupNonUniformAll", "all"}, {"GroupAny GroupNonUniformAny", "any"}, {"GroupNonUniformElect", "elect"},
		{"GroupNonUniformAllEqual", "non_uniform_all_equal"}, {"GroupNonUniformBroadcast", "broadcast"},
		{"GroupNonUniformBroadcastFirst", "broadcast_first"}, {"GroupNonUniformBallot", "ballot"},
		{"GroupNonUniformInverseBallot", "inverse_ballot"}, {"GroupNonUniformBallotBitExtract", "ballot_bit_extract"},
		{"GroupNonUniformBallotFindLSB", "ballot_find_lsb"}, {"GroupNonUniformBallotFindMSB", "ballot_find_msb"},
		{"GroupNonUniformShuffle", "shuffle"}, {"GroupNonUniformShuffleXor", "shuffle_xor"},
		{"GroupNonUniformShuffleUp", "shuffle_up"}, {"GroupNonUniformShuffleDown", "shuffle_down"},
	} {
		t.add(pair[0], "i*", func(c *call) *ir.Value { return c.with(c.result, c.args[1:]...).inScope(c.args[0], pair[1]) })
	}
	t.add("GroupBroadcast", "iNI", func(c *call) *ir.Value {
		args, id := c.args[1:2:2], c.args[2].Value
		for d := range id.Type.Lanes() {
			args = append(args, unsigned(c.lane(id, d)))
		}
		return c.with(c.result, args...).inScope(c.args[0], "broadcast")
	})
	t.add("SubgroupShuffleINTEL", "*", as("intel_sub_group_shuffle"))
	for _, direction := range [...]string{"Xor", "Up", "Down"} {
		t.add("SubgroupShuffle"+direction+"INTEL", "*", as("intel_sub_group_shuffle_"+strings.ToLower(direction)))
	}

	spanning := func(names string, isUnsigned bool, functions ...string) {
		t.add(names, "iiN*", func(c *call) *ir.Value {
			s, ok := c.selector(1, len(functions))
			if !ok {
				return nil
			}
			c.setSign(isUnsigned)
			return c.with(c.result, c.args[2:]...).inScope(c.args[0], functions[s])
		})
	}
	spanning("GroupNonUniformBallotBitCount", true, "ballot_bit_count", "ballot_inclusive_scan", "ballot_exclusive_scan")
	for _, pair := range [...][2]string{
		{"IAdd", "add"}, {"FAdd", "add"}, {"IMul", "mul"}, {"FMul", "mul"},
		{"SMin", "min"}, {"UMin", "min"}, {"FMin", "min"}, {"SMax", "max"}, {"UMax", "max"}, {"FMax", "max"},
		{"BitwiseAnd", "and"}, {"BitwiseOr", "or"}, {"BitwiseXor", "xor"},
		{"LogicalAnd", "logical_and"}, {"LogicalOr", "logical_or"}, {"LogicalXor", "logical_xor"},
	} {
		op, functions := pair[0], spanNames
		for s := range functions {
			functions[s] += pair[1]
		}
		spanning("Group"+op+" Group"+op+"KHR GroupNonUniform"+op, op[0] == 'U', functions[:]...)
	}
}
