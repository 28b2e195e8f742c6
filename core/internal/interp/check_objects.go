package interp

// In a checked run each object lies in the middle of a slot of addresses so large that no 32-bit index can leave it.
// So a pointer says which object it came from, whatever it has been through, and needs no shadow for that.
//
// For local and private memory the low 32 bits remain the offset in all of that memory. A pointer that has been
// through a narrow integer is in slot 0, and is only kept inside the memory as a whole.

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/report"
)

const (
	objectShift = 41
	maxObjects  = 1<<(tagShift-objectShift) - 1
	slotMiddle  = 1 << (objectShift - 1)
	// maxStrayAccesses ends a loop that runs off an array for ever.
	maxStrayAccesses = 1 << 18
)

// declaration is an object as the source declares it.
type declaration struct {
	number int
	name   string
	// t is its type. A buffer has none, and element is then the size of its elements, or 0 if that is not known.
	t       *ir.Type
	element int
	// binding has the members of a shader's buffer, if they are known.
	binding *report.Binding
	// inShader says that a vector's components are x, y, z and w.
	inShader bool
}

// object is a variable or a buffer in memory.
type object struct {
	*declaration
	// start is its offset in local or private memory. Any other has a block.
	start, size int
	block       *launch.Block
	// local is the variable or the argument that one in local memory is.
	local *ir.Value
	// region is nil where no race can be.
	region      *check.Region
	initialized bool
}

type objects struct {
	variables []*declaration
	declared  map[*ir.Value]*declaration
	// globals and locals are by slot. Slot 0 of locals is all of local memory.
	globals     []*object
	locals      []object
	localShadow check.Shadow
	allPrivate  *declaration

	// touched has the accesses of the current instruction, and saved the bytes that they found. following says that
	// their shadows will be seen to.
	touched       []place
	saved         []byte
	following     bool
	strayAccesses int
}

// place is some bytes of an object. The object is nil if they are out of bounds.
type place struct {
	*object
	// offset is in the object's memory, and so in the shadow, which global memory lacks.
	offset       int
	data, before []byte
	shadow       *check.Shadow
	write        bool
}

func (c *checker) newVariable(name string, t *ir.Type, element int) *declaration {
	v := &declaration{number: len(c.variables), name: name, t: t, element: element, inShader: c.drawing != nil}
	c.variables = append(c.variables, v)
	return v
}

// variableOf gives that of an alloca, or of a parameter that is passed by value.
func (c *checker) variableOf(v *ir.Value, t *ir.Type) *declaration {
	if c.declared[v] == nil {
		// Clang keeps a parameter in a variable with this suffix.
		c.declared[v] = c.newVariable(cmp.Or(strings.TrimSuffix(v.Name, ".addr"), "a private variable"), t, 0)
	}
	return c.declared[v]
}

// sourceName takes off the name of the function, which clang puts before that of a variable that is not private.
func (d *dispatch) sourceName(g *ir.Global) string {
	if function, name, found := strings.Cut(g.Name, "."); found && d.module.Func(function) != nil {
		name, _, _ = strings.Cut(name, ".")
		return name
	}
	return cmp.Or(g.Name, "a variable")
}

// elementOf is the size of what a pointer parameter points to, if that is a scalar or a vector.
func (d *dispatch) elementOf(i int) int {
	types := ir.FindMetadata(d.kernel.Metadata, "kernel_arg_base_type")
	if types == nil || i >= len(types.Items) || types.Items[i] == nil {
		if arg := d.launch.Args[i]; arg.Kind == launch.Buffer {
			return arg.Type.Size()
		}
		return 0
	}
	// Clang spells a vector as "float4*" or as "float __attribute__((ext_vector_type(4)))*".
	parts := regexp.MustCompile(`^(?:_Atomic\()?([a-z]+)\D*(\d*)`).FindStringSubmatch(types.Items[i].String)
	if parts == nil {
		return 0
	}
	scalar, known := launch.LookupType(parts[1])
	if !known {
		return 0
	}
	lanes, _ := strconv.Atoi(parts[2])
	return scalar.Size() * ir.CeilPower(max(lanes, 1))
}

// declareShared makes objects of the buffers and of the variables that are not private, once those have their places.
func (d *dispatch) declareShared() {
	c := d.checker
	c.declared, c.allPrivate = map[*ir.Value]*declaration{}, c.newVariable("private memory", nil, 0)
	c.localShadow.Resize(len(d.local))
	region := check.NewRegion(check.Local, len(d.local))
	allLocal := c.newVariable("local memory", nil, 0)
	c.locals = []object{{declaration: allLocal, size: len(d.local), region: region, initialized: true}}
	declareLocal := func(v *ir.Value, o object) {
		if o.size > 0 && len(c.locals) < maxObjects {
			o.start, o.region, o.local = int(d.addresses[v]&localMask), region, v
			d.addresses[v] |= uint64(len(c.locals))<<objectShift | slotMiddle
			c.locals = append(c.locals, o)
		}
	}
	for i, param := range d.kernel.Params {
		name := cmp.Or(param.Name, fmt.Sprintf("argument %d", i))
		switch block := d.buffers[i]; {
		case d.launch.Args[i].LocalBytes > 0:
			declareLocal(param, object{declaration: c.newVariable(name, nil, d.elementOf(i)), size: d.launch.Args[i].LocalBytes})
		case block != nil && block == c.bound.Allocation(i):
			d.globalAt(block.Base).declaration = c.newVariable(name, nil, d.elementOf(i))
		}
	}
	for _, g := range d.module.Globals {
		if g.Space() == ir.LocalSpace {
			initialized := g.Init != nil && g.Init.Op != ir.OpUndef
			declareLocal(g.Address, object{
				declaration: c.newVariable(d.sourceName(g), g.Type, 0), size: g.Type.Size(), initialized: initialized,
			})
		} else if o := d.globalAt(d.addresses[g.Address]); o != nil && o.size == g.Type.Size() {
			o.declaration = c.newVariable(d.sourceName(g), g.Type, 0)
			if g.Constant {
				o.region = nil
			}
		}
	}
}

// globalAt gives the object in whose slot an address is, or nil.
func (d *dispatch) globalAt(address uint64) *object {
	c, slot := d.checker, address>>objectShift-1
	if slot < uint64(len(c.globals)) {
		return c.globals[slot]
	}
	if d.memory.Near(address) == nil {
		return nil
	}
	for _, block := range d.memory.Blocks()[len(c.globals):] {
		o := &object{declaration: c.newVariable(block.Name, nil, 0), size: len(block.Data), block: block}
		if !d.memory.IsPrintfBuffer(block) && c.findsRaces() {
			o.region = check.NewRegion(check.Global, o.size)
		}
		c.globals = append(c.globals, o)
	}
	return c.globals[slot]
}

// declarePrivate makes an object of the memory that push has just given, and gives its new address.
func (it *item) declarePrivate(address uint64, size int, v *declaration) uint64 {
	if len(it.privates) >= maxObjects {
		return address
	}
	it.privates = append(it.privates, object{declaration: v, start: int(address &^ privateTag), size: size})
	return address | uint64(len(it.privates))<<objectShift | slotMiddle
}

func (it *item) declareByValue(fr *frame) {
	for _, param := range fr.Params {
		if t := param.ParamAttrs().ByVal; t != nil {
			address := it.slot(fr, fr.results[param.ID])
			address[0] = it.declarePrivate(address[0], t.Size(), it.checker.variableOf(param, t))
		}
	}
}

// locate fills in the object that an address belongs to, if any, and reports whether size bytes there are inside it.
func (it *item) locate(p *place, address uint64, size int) bool {
	c, slot := it.checker, int(address>>objectShift&maxObjects)
	var memory []byte
	p.object, p.offset, p.shadow = nil, int(address&(1<<objectShift-1))-slotMiddle, nil
	switch address >> tagShift {
	case localTag >> tagShift:
		if slot >= len(c.locals) {
			return false
		}
		p.object, p.shadow, memory = &c.locals[slot], &c.localShadow, it.local
		if slot == 0 {
			p.offset = int(address & localMask)
		}
	case privateTag >> tagShift:
		switch {
		case slot > len(it.privates):
			return false
		case slot == 0:
			p.object, p.offset = &object{declaration: c.allPrivate, size: len(it.stack)}, int(address&^privateTag)
		default:
			p.object = &it.privates[slot-1]
		}
		p.shadow, memory = &it.privateShadow, it.stack
	default:
		p.object = it.globalAt(address)
		if p.object == nil {
			return false
		}
		p.offset, memory = int(address-p.block.Base), p.block.Data
	}
	if size < 0 || p.offset < p.start || p.offset-p.start > p.size-size {
		return false
	}
	p.data = memory[p.offset : p.offset+size]
	return true
}

// checkedBytes is bytes for a checked run. Out of bounds, a read gives zeros and a write is lost.
func (it *item) checkedBytes(address uint64, size int, write bool) []byte {
	c, p := it.checker, place{write: write}
	if len(it.privateShadow.Undefined) != len(it.stack) {
		it.privateShadow.Resize(len(it.stack))
	}
	switch inside := it.locate(&p, address, size); {
	case !inside:
		it.reportStray(&p, address, size)
		p = place{data: make([]byte, size), write: write}
	case write && p.region != nil:
		c.saved = append(c.saved, p.data...)
		p.before = c.saved[len(c.saved)-size:]
	}
	if write && p.shadow != nil && !c.following {
		clear(p.shadow.Undefined[p.offset:][:size])
	}
	c.touched = append(c.touched, p)
	return p.data
}

func (it *item) reportStray(p *place, address uint64, size int) {
	c, pos := it.checker, it.position()
	if it.isHelper() && 0 <= size && size <= maxPrivateBytes {
		return
	}
	var subject *declaration
	if p.object != nil {
		subject = p.declaration
	}
	if c.isNew(check.OutOfBounds, pos, diag.Pos{}, subject) {
		what, note := describeStray(p, address, size)
		verb := "reads"
		if p.write {
			verb = "writes"
		}
		message := fmt.Sprintf("out of bounds: %s %s %s", it.spell(), verb, what)
		c.add(check.OutOfBounds, it.whoAt(p, p.offset, p.write), pos, diag.Pos{}, message, note)
	}
	c.strayAccesses++
	if c.strayAccesses > maxStrayAccesses || size < 0 || size > maxPrivateBytes {
		errEnough.Raise()
	}
}

func describeStray(p *place, address uint64, size int) (what, note string) {
	switch {
	case p.object == nil && address>>tagShift == privateTag>>tagShift:
		return "a private variable of a function that has returned", ""
	case p.object == nil && address>>objectShift == 0:
		return "through a null pointer", ""
	case p.object == nil:
		return fmt.Sprintf("at the address %#x, which is in no variable or buffer", address), ""
	}
	offset, element := p.offset-p.start, p.elementBytes()
	if p.binding != nil {
		if member := p.describeStrayMember(offset); member != "" {
			return member, ""
		}
	}
	if p.inShader && p.t != nil && p.t.IsVector() && size == p.t.Elem.Size() {
		return fmt.Sprintf("%s[%d], but %s has %d components", p.name, offset/size, p.name, p.t.Len), ""
	}
	if element == 0 || offset%element != 0 && size > element-offset%element || p.size%element != 0 {
		return fmt.Sprintf("%d bytes at byte %d of %s, which has %d", size, offset, p.name, p.size), ""
	}
	if offset/element >= 1<<31 {
		note = "an unsigned index has wrapped around: it is less than 0 as a signed number"
	}
	what = p.spellElement(offset)
	if size > element && (p.t == nil || size > p.t.Elem.Size()) {
		what = fmt.Sprintf("%d elements from %s on", size/element, what)
	}
	rows, count := "", p.size/element
	for t := p.t; t != nil && t.Elem.Kind == ir.ArrayKind; t = t.Elem {
		rows, count = fmt.Sprintf("%s%d by ", rows, t.Len), t.Elem.Len
	}
	return fmt.Sprintf("%s, but %s has %s%s", what, p.name, rows, countElements(count)), note
}

func countElements(n int) string {
	if n == 1 {
		return "1 element"
	}
	return fmt.Sprintf("%d elements", n)
}

// elementBytes is the size of what the first index counts, or 0 if there is no index.
func (v *declaration) elementBytes() int {
	if v.t != nil && v.t.Kind == ir.ArrayKind {
		return v.t.Elem.Size()
	}
	return v.element
}

// spellElement names what lies at an offset, as in "tile[3][7]".
func (v *declaration) spellElement(offset int) string {
	if v.binding != nil {
		_, text := v.memberAt(offset)
		return text
	}
	text, t := v.name, v.t
	index := func(element int) {
		within := (offset%element + element) % element
		text, offset = fmt.Sprintf("%s[%d]", text, (offset-within)/element), within
	}
	if t == nil && v.element > 0 {
		index(v.element)
		return text
	}
	for ; t != nil && t.Kind == ir.ArrayKind && t.Elem.Size() > 0; t = t.Elem {
		index(t.Elem.Size())
	}
	switch {
	case t == nil || t.Kind == ir.StructKind:
		return fmt.Sprintf("byte %d of %s", offset, text)
	case t.IsVector() && v.inShader && 0 <= offset && offset < 4*t.Elem.Size():
		return fmt.Sprintf("%s.%c", text, "xyzw"[offset/t.Elem.Size()])
	case t.IsVector() && t.Elem.Size() > 0:
		return fmt.Sprintf("%s.s%x", text, offset/t.Elem.Size())
	}
	return text
}

// checkSubscripts looks at each index of a getelementptr.
func (it *item) checkSubscripts(fr *frame, v *ir.Value) {
	if !fr.plan.subscripts[v] || it.isHelper() {
		return
	}
	out, args := it.operands(fr, v)
	t := v.ElemType()
	for i := 2; i < len(args); i++ {
		index := ir.SignExtend(args[i][0], min(v.Args[i].Type.Bits, 64))
		if uint64(index) >= limitOf(t) {
			if isMember := it.checkMemberSubscript(v, args[0][0], index); !isMember && t.Len > 1 {
				it.reportSubscript(tagged(out[0], v.Type), t, index)
			}
			return
		}
		t = t.Member(int(index))
	}
}

// reportSubscript is for an index that leaves a row, or an array in a struct. It is silent if the address is outside the
// object too, since the access will be reported.
func (it *item) reportSubscript(address uint64, t *ir.Type, index int64) {
	var p place
	inside := it.locate(&p, address, 1)
	c, pos := it.checker, it.position()
	if inside && c.isNew(check.OutOfBounds, pos, diag.Pos{}, p.declaration) {
		message := fmt.Sprintf("out of bounds: %s uses the index %d in an array of %s within %s, and so reaches %s",
			it.spell(), index, countElements(t.Len), p.name, p.spellElement(p.offset-p.start))
		if t.IsVector() {
			message = fmt.Sprintf("out of bounds: %s uses the index %d in a vector of %d components within %s",
				it.spell(), index, t.Len, p.name)
		}
		c.add(check.OutOfBounds, it.whoAt(&p, p.offset, false), pos, diag.Pos{}, message, "").subject = p.declaration
	}
}

// checkComponent reports an index past the end of a vector. An optimizer may compute one whose result goes unused.
func (it *item) checkComponent(fr *frame, v *ir.Value) {
	c, last := it.checker, len(v.Args)-1
	if !c.AsWritten || fr.Library {
		return
	}
	word, lanes := it.slot(fr, fr.operands[v.ID][last])[0], v.Args[0].Type.Lanes()
	if word >= uint64(lanes) && c.isNew(check.OutOfBounds, it.position(), diag.Pos{}, nil) {
		message := fmt.Sprintf("out of bounds: %s uses the index %d in a vector of %s",
			it.spell(), ir.SignExtend(word, min(v.Args[last].Type.Bits, 64)), countElements(lanes))
		c.add(check.OutOfBounds, it.who(), it.position(), diag.Pos{}, message, "")
	}
}
