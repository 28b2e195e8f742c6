package sim

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
)

var le = binary.LittleEndian

// Limits on what a binary may ask for, since a damaged one may ask for anything.
const (
	maxPayloadBytes = 16 << 10
	maxPrivateBytes = 512 << 20
)

// dispatch is one run: what a driver sets up, and the state that all threads share.
type dispatch struct {
	Options
	target *target.Target
	kernel *program.Kernel
	space  launch.Range
	// shader is nil for a kernel.
	shader *shaderState
	// threads counts those of the running group, and load gives one its channels and its payload.
	threads int
	load    func(*thread)
	// place says in a few words what the n-th thread of a draw's batch works on. It is nil where there are work-groups.
	place func(n int) string
	// walk deals the work-items to those threads, and entry is the instruction that they start at.
	walk  walk
	entry int

	// linked is the code's bytes, with their relocations done.
	linked  []byte
	code    []gen.Inst
	offsets []int
	// ops holds each instruction in the form that runs, once it has been reached.
	ops []*op

	memory    *launch.Memory
	arguments *launch.Bound
	buffers   map[string]*launch.Block
	symbols   map[string]uint64
	surfaces  [256]*launch.Block
	images    imageState
	heap      heap
	services  services
	printLog  printLog
	// crossThread is the payload that all threads get alike.
	crossThread []byte
	// local is the running group's shared memory, and private what private_base_stateless points to.
	local, private area
	// localStarts has the offset in local at which each local argument lies, by its parameter.
	localStarts []int
	// payload is where a kernel's prologue finds its payload, on GPUs that do not load it.
	payload area

	group group
	// groups counts those that have started.
	groups int
	// slots has every thread that has been made, and idle those that are free to be used again.
	slots, idle []*thread
	work        workspace
	// frozenMemory is set in a dry run, which ends if an atomic would change memory.
	frozenMemory bool
	// readHostMemory says that the code has reached for the strings, which a GPU is not given.
	readHostMemory bool
	overruns       overrunState
	// events is nil if no one listens.
	events *stream
	// recording is nil unless the run is kept to be played again. resumes says that it has just put back a checkpoint.
	recording *Recording
	resumes   bool

	steps    int64
	counts   []Count
	warnings []*Fault
}

func newDispatch(p *program.Program, l *launch.Launch, memory *launch.Memory) (*dispatch, error) {
	names := make([]string, len(p.Kernels))
	for i, k := range p.Kernels {
		names[i] = k.Name
	}
	index, err := l.Choose(names)
	if err != nil {
		return nil, err
	}
	d := &dispatch{target: p.Target, kernel: p.Kernels[index], memory: memory, load: (*thread).loadPayload}
	if d.kernel.Stage != nil {
		return nil, fmt.Errorf(`launch: %s is a %s shader, so it takes a "draw"`, d.kernel.Name, d.kernel.Stage.Kind)
	}
	d.space, err = l.Check(d.kernel)
	if err != nil {
		return nil, err
	}
	d.arguments = d.memory.Bind(l, d.kernel)
	d.walk = d.chooseWalk()
	err = inTurn(
		d.checkResources,
		func() error { return d.placeBuffers(p.Buffers) },
		func() error { return d.bindImages(d.arguments.Args) },
		func() error { return d.bindArguments(d.arguments.Args) },
		func() error { return d.link(p) },
		d.findEntry,
	)
	if err != nil {
		return nil, fmt.Errorf("kernel %s: %w", d.kernel.Name, err)
	}
	return d, nil
}

// inTurn stops at the first step that fails.
func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (d *dispatch) checkResources() error {
	k := d.kernel
	if k.Unsimulated != "" {
		return fmt.Errorf("it needs %s, which is not simulated", k.Unsimulated)
	}
	if !slices.Contains([]int{1, 8, 16, 32}, k.SIMD) {
		return fmt.Errorf("simd_size is %d, not 1, 8, 16 or 32", k.SIMD)
	}
	d.threads = divideUp(d.space.GroupSize(), k.SIMD)
	perThread := maxPrivateBytes / d.threads
	return checkBounds([]bound{
		{"grf_count", k.GRFCount, 16, maxGRFs},
		{"the size of local_id", k.LocalIDBytes, 0, 3 * 2 * maxChannels},
		{"slm_size", k.LocalBytes, 0, d.target.LocalBytes},
		{"the size of spill memory", k.SpillBytes, 0, min(perThread, d.target.ScratchBytes)},
		{"the size of private scratch", k.PrivateBytes, 0, min(perThread, d.target.ScratchBytes)},
		{"the size of the second scratch space", k.SecondScratchBytes, 0, min(perThread, d.target.ScratchBytes)},
		{"the size of private memory", k.LanePrivateBytes*k.SIMD + k.ThreadPrivateBytes, 0, perThread},
	})
}

// bound is a number that a program states, and the range that it must lie in.
type bound struct {
	name               string
	value, least, most int
}

func checkBounds(bounds []bound) error {
	for _, field := range bounds {
		if field.value < field.least || field.value > field.most {
			return fmt.Errorf("%s is %d, outside %d to %d", field.name, field.value, field.least, field.most)
		}
	}
	return nil
}

func (d *dispatch) placeBuffers(buffers []*program.Buffer) error {
	d.buffers, d.symbols = map[string]*launch.Block{}, map[string]uint64{}
	for _, buffer := range buffers {
		if buffer.AllocSize > launch.MaxBytes {
			return fmt.Errorf("the %s buffer has %d bytes, which is too many", buffer.Name, buffer.AllocSize)
		}
		data := make([]byte, max(buffer.AllocSize, len(buffer.Data)))
		copy(data, buffer.Data)
		block := d.memory.Alloc("the "+buffer.Name+" buffer", data, max(buffer.Align, program.PageBytes))
		block.ReadOnly = buffer.Name != program.Globals
		block.OnHost = buffer.Name == program.Strings
		d.buffers[buffer.Name] = block
		for _, symbol := range buffer.Symbols {
			d.symbols[symbol.Name] = block.Base + uint64(symbol.Offset)
		}
	}
	return nil
}

func (d *dispatch) relocate(data []byte, relocations []program.Relocation) error {
	for _, r := range relocations {
		if r.Kind == program.SendSurface {
			return fmt.Errorf("the relocation of a message's surface, %q, is not simulated", r.Symbol)
		}
		address, defined := d.symbols[r.Symbol]
		if r.Kind == program.PerThreadPayloadOffset {
			address, defined = uint64(len(d.crossThreadInMemory())), true
		}
		if !defined {
			return fmt.Errorf("a relocation names the undefined symbol %q", r.Symbol)
		}
		address += uint64(r.Addend)
		if r.Kind == program.AddressHigh {
			address >>= 32
		}
		patch := le.AppendUint64(nil, address)[:r.Kind.Size()]
		if r.Offset < 0 || r.Offset > len(data)-len(patch) {
			return fmt.Errorf("the relocation of %q at offset %d lies outside its section", r.Symbol, r.Offset)
		}
		copy(data[r.Offset:], patch)
	}
	return nil
}

// link patches data and code, and decodes the code. The kernel starts at address 0, and the
// program's shared functions follow it.
func (d *dispatch) link(p *program.Program) (err error) {
	d.defineDriverSymbols(p.Undefined)
	parts := p.CodeOf(d.kernel)
	var bytes []byte
	for _, part := range parts {
		for _, symbol := range part.Symbols {
			d.symbols[symbol.Name] = uint64(len(bytes) + symbol.Offset)
		}
		bytes = append(bytes, part.Code...)
	}
	rest := bytes
	for _, part := range parts {
		if err := d.relocate(rest[:len(part.Code)], part.Relocations); err != nil {
			return err
		}
		rest = rest[len(part.Code):]
	}
	for _, buffer := range p.Buffers {
		if err := d.relocate(d.buffers[buffer.Name].Data, buffer.Relocations); err != nil {
			return err
		}
		for _, patch := range buffer.Patches {
			pointer := d.buffers[buffer.Name].Data[patch.Offset:]
			le.PutUint64(pointer, le.Uint64(pointer)+d.buffers[patch.Buffer].Base)
		}
	}
	d.linked = bytes
	d.code, d.offsets, err = gen.Decode(d.target, bytes)
	if err != nil {
		return err
	}
	if len(d.code) == 0 {
		return errors.New("there is no code")
	}
	d.ops, d.counts = make([]*op, len(d.code)), make([]Count, len(d.code))
	for i := range d.code {
		d.counts[i] = Count{Offset: d.offsets[i], Width: int(d.code[i].ExecSize)}
	}
	return nil
}

// defineDriverSymbols gives values to those of a program's undefined symbols that are the driver's to define
// (Linker::resolveBuiltins in compute-runtime). The prologue's are in implicit.go.
func (d *dispatch) defineDriverSymbols(undefined []string) {
	const surfaceStateBytes = 64
	for _, name := range undefined {
		switch name {
		case "__INTEL_SURFACE_STATE_SIZE":
			d.symbols[name] = surfaceStateBytes
		case "__SubDeviceID":
			d.symbols[name] = d.memory.Alloc("the number of the GPU's tile", make([]byte, 4), 0).Base
		}
	}
}

// findEntry skips the part of the prologue that loads the local IDs, if the hardware makes them.
func (d *dispatch) findEntry() error {
	if !d.walk.byHardware {
		return nil
	}
	// The driver gives the GPU only the upper bits of the address to start at.
	const entryAlign = 64
	offset := d.kernel.AfterLocalIDLoad
	d.entry = slices.Index(d.offsets[:len(d.code)], offset)
	if d.entry < 0 || offset%entryAlign != 0 {
		return fmt.Errorf("offset_to_skip_per_thread_data_load is %d, which is not an instruction at a multiple of %d",
			offset, entryAlign)
	}
	return nil
}
