package spirv

import (
	"cmp"
	"strconv"
	"strings"
)

// namer gives IDs the names that spirv-dis does: those of OpName, and for types and constants ones that describe them.
type namer struct {
	*Module
	// names is by the index of an ID's definition.
	names []string
	// taken has each name in use, with the first number that has not been tried after it.
	taken map[string]int
}

// maxName bounds a name, which for a type would otherwise grow with each level of nesting.
const maxName = 256

func newNamer(m *Module) *namer {
	n := &namer{m, make([]string, len(m.Insts)), make(map[string]int, len(m.Insts))}
	for i := range m.Insts {
		switch inst := &m.Insts[i]; {
		case inst.Op == OpName && len(inst.Args) > 1:
			name, _ := String(inst.Args[1:])
			n.save(inst.Args[0], name)
		case inst.Op == OpDecorate && len(inst.Args) > 2 && inst.Args[1] == DecorationBuiltIn:
			if name := builtInName(inst.Args[2]); name != "" {
				n.save(inst.Args[0], name)
			}
		case inst.Result != 0:
			n.save(inst.Result, cmp.Or(n.derive(inst), decimal(inst.Result)))
		}
	}
	return n
}

// SpellIDs gives the IDs of a decoded module the spellings that its text would have, for those who trust it unparsed.
func (m *Module) SpellIDs() {
	n := newNamer(m)
	m.spellings = make([]string, m.Bound)
	for _, inst := range m.Insts {
		if inst.Result != 0 {
			m.spellings[inst.Result] = n.name(inst.Result)
		}
	}
}

func decimal(word uint32) string { return strconv.FormatUint(uint64(word), 10) }

func (n *namer) name(id ID) string {
	if i := n.index(id); i >= 0 && n.names[i] != "" {
		return n.names[i]
	}
	return decimal(id)
}

// save names an ID that has no name yet.
func (n *namer) save(id ID, suggestion string) {
	i := n.index(id)
	if i < 0 || n.names[i] != "" {
		return
	}
	if len(suggestion) > maxName {
		suggestion = decimal(id)
	}
	stem := sanitize(suggestion)
	name := stem
	for {
		if _, isTaken := n.taken[name]; !isTaken {
			break
		}
		name = stem + "_" + strconv.Itoa(n.taken[stem])
		n.taken[stem]++
	}
	n.names[i], n.taken[name] = name, 0
}

func sanitize(name string) string {
	if name == "" {
		return "_"
	}
	bytes := []byte(name)
	for i, c := range bytes {
		if !isNameByte(c) {
			bytes[i] = '_'
		}
	}
	return string(bytes)
}

func isNameByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// builtInName gives GLSL's name to the built-in variables that it has, and their own to those of kernels.
func builtInName(builtIn uint32) string {
	name := KindBuiltIn.Name(builtIn)
	switch {
	case builtIn >= BuiltInWorkDim && builtIn <= BuiltInSubgroupLocalInvocationId:
		return name
	case builtIn >= BuiltInSubgroupEqMask && builtIn <= BuiltInSubgroupLtMask:
		return name + "KHR"
	case builtIn <= BuiltInInstanceIndex, builtIn == BuiltInBaseInstance:
		return "gl_" + strings.NewReplacer("Id", "ID", "Workgroup", "WorkGroup").Replace(name)
	}
	return ""
}

// derive gives "" for an instruction that is named by its number.
func (n *namer) derive(inst *Inst) string {
	word := func(i int) uint32 {
		if i < len(inst.Args) {
			return inst.Args[i]
		}
		return 0
	}
	switch inst.Op {
	case OpTypeVoid, OpTypeBool:
		return strings.ToLower(strings.TrimPrefix(inst.Op.String(), "OpType"))
	case OpTypeEvent, OpTypeDeviceEvent, OpTypeReserveId, OpTypeQueue, OpTypePipeStorage, OpTypeNamedBarrier:
		return strings.TrimPrefix(inst.Op.String(), "OpType")
	case OpTypeInt:
		return integerName(word(0), word(1) != 0)
	case OpTypeFloat:
		return floatName(n.FormatOf(inst.Result))
	case OpTypeVector:
		return "v" + decimal(word(1)) + n.name(word(0))
	case OpTypeMatrix:
		return "mat" + decimal(word(1)) + n.name(word(0))
	case OpTypeArray:
		return "_arr_" + n.name(word(0)) + "_" + n.name(word(1))
	case OpTypeRuntimeArray:
		return "_runtimearr_" + n.name(word(0))
	case OpTypePointer:
		return "_ptr_" + KindStorageClass.Name(word(0)) + "_" + n.name(word(1))
	case OpTypeUntypedPointerKHR:
		return "_ptr_" + KindStorageClass.Name(word(0))
	case OpTypePipe:
		return "Pipe" + KindAccessQualifier.Name(word(0))
	case OpTypeOpaque:
		name, _ := String(inst.Args)
		return "Opaque_" + sanitize(name)
	case OpTypeStruct:
		return "_struct_" + decimal(inst.Result)
	case OpConstantTrue:
		return "true"
	case OpConstantFalse:
		return "false"
	case OpConstant:
		if format := n.FormatOf(inst.Type); format.Bits > 0 && format.words() == len(inst.Args) {
			return n.name(inst.Type) + "_" + strings.ReplaceAll(format.spell(inst.Args), "-", "n")
		}
	}
	return ""
}

func integerName(bits uint32, signed bool) string {
	name, isUsual := map[uint32]string{8: "char", 16: "short", 32: "int", 64: "long"}[bits]
	switch {
	case isUsual && signed:
		return name
	case isUsual:
		return "u" + name
	case signed:
		return "i" + decimal(bits)
	}
	return "u" + decimal(bits)
}

func floatName(f Format) string {
	switch f {
	case halfFormat:
		return "half"
	case bfloatFormat:
		return "bfloat16"
	case floatFormat:
		return "float"
	case doubleFormat:
		return "double"
	}
	return "fp" + strconv.Itoa(f.Bits)
}
