package mesa

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// logCode asks the driver for the bytes of every stage, and everyWidth for a pixel shader at each that the GPU has.
const (
	logCode    = "INTEL_DEBUG=vs,tcs,tes,gs,fs,cs,hex,no-nir"
	everyWidth = "INTEL_SIMD_DEBUG=fs8,fs16,fs32"
)

// Compiled is what Mesa's Intel driver makes of a case.
type Compiled struct {
	Target *target.Target
	// Shaders has a kernel for each stage and width, named as its stage is. A compute shader has only its code.
	Shaders []*program.Kernel
	// Draw is the case's, with one more constant buffer for the constants that Mesa adds.
	Draw *launch.Draw
}

// Compile has Mesa compile the case for a GPU.
func (c *Case) Compile(t *target.Target) (*Compiled, error) {
	// Without precompiling, a shader is compiled once, for the state of the draw.
	// Without compressed surfaces, Mesa has less to draw for itself.
	text, err := compile(c.script(true), t, logCode+",bat,bt,noccs,nohiz", everyWidth, "shader_precompile=false",
		"INTEL_DECODE_FILTERS="+strings.Join(loggedCommands, ","))
	if err != nil {
		return nil, err
	}
	r := stateReader{Case: c, t: t, driverLog: parseLog(text)}
	draw := *c.Draw
	compiled := &Compiled{Target: t, Draw: &draw}
	for _, listing := range r.listings {
		if c.Shaders[listing.Kind] == "" {
			continue
		}
		compiled.Shaders = append(compiled.Shaders, &program.Kernel{
			Name: string(listing.Kind), Code: listing.Code, SIMD: listing.SIMD, GRFCount: r.registers(listing.Kind),
			Barriers: 1, Stage: r.stage(listing),
		})
	}
	added := launch.Arg{Kind: launch.Buffer, Type: launch.Float, Data: r.added}
	draw.ConstantBuffers = append(slices.Clip(draw.ConstantBuffers), added)
	return compiled, nil
}

// Listings has Mesa link each program, given as its stages' texts, and returns all the code that it makes.
func Listings(t *target.Target, programs []map[program.StageKind]string) ([]Listing, error) {
	var s script
	for _, shaders := range programs {
		s.words(commandLink, len(shaders))
		for _, kind := range slices.Sorted(maps.Keys(shaders)) {
			s.words(glStages[kind].shader).blob([]byte(shaders[kind]))
		}
	}
	// One thread compiles, so that listings do not mix.
	text, err := compile(s, t, logCode, everyWidth, "sync_compile=true")
	if err != nil {
		return nil, err
	}
	return parseLog(text).listings, nil
}

// stateReader turns the driver's commands and tables into our form.
type stateReader struct {
	*Case
	*driverLog
	t *target.Target
	// added collects the pushed constants that are Mesa's own.
	added []byte
}

// registers is the size of a thread's register file, which on Xe3 the state gives in steps of 32.
func (r *stateReader) registers(kind program.StageKind) int {
	const field = "Registers Per Thread"
	if state := r.commands["3DSTATE_"+stageNames[kind].command]; state.has(field) {
		return 32 * (state.number(field) + 1)
	}
	return r.t.GRFCount
}

func (r *stateReader) stage(listing Listing) *program.Stage {
	names := stageNames[listing.Kind]
	state := r.commands["3DSTATE_"+names.command]
	s := &program.Stage{
		Kind: listing.Kind, RegisterBytes: r.t.GRFBytes,
		ConstantStart: state.number("Dispatch GRF Start Register For URB Data"),
		InputEntry:    r.entry(names.entries + " Input"), OutputEntry: r.entry(names.entries + " Output"),
		PrimitiveID: state.isSet("Include Primitive ID"),
	}
	pushedSlots := 2 * state.number("Vertex URB Entry Read Length")
	switch s.Kind {
	case program.Vertex:
		s.Inputs = r.vertexElements()
	case program.Hull:
		s.Patch = program.PatchState{
			InputPoints: r.patchPoints(), OutputPoints: r.numbers(program.Hull, `vertices = (\d+)`)[0],
			Constants: r.patchConstants("TCS Output"), FactorDwords: r.factorDwords(),
			MultiPatch: state.number("Dispatch Mode") == 2 || !state.has("Dispatch Mode"),
		}
	case program.Domain:
		s.Patch = program.PatchState{
			Constants: r.patchConstants("TES Input"), PushedSlots: 2 * state.number("Patch URB Entry Read Length"),
			FactorDwords: r.factorDwords(),
		}
	case program.Geometry:
		s.Inputs = append(s.InputEntry, program.Unused)[2*state.number("Vertex URB Entry Read Offset"):][:pushedSlots]
		s.Geometry = program.GeometryState{
			InputVertices:     state.number("Expected Vertex Count"),
			MaxOutputVertices: r.numbers(program.Geometry, `max_vertices = (\d+)`)[0],
			Instances:         state.number("Instance Control") + 1,
			ControlSlots:      2 * state.number("Control Data Header Size"),
			StaticVertices:    state.number("Static Output Vertex Count"),
			Streams:           state.isSet("Control Data Format"),
			InputHandles:      state.isSet("Include Vertex Handles"),
		}
	case program.Pixel:
		r.pixelState(s, listing.SIMD)
	}
	r.bindingTable(s)
	r.pushedConstants(s)
	return s
}

var builtInSlots = map[string]program.Varying{
	"PSIZ": program.Header, "POS": program.Position, "CLIP_DIST0": program.ClipLow, "CLIP_DIST1": program.ClipHigh,
}

// entry reads the map of a vertex's entry or, of a patch's, the part for one control point.
func (r *stateReader) entry(title string) (slots []program.Varying) {
	for _, row := range r.tables[title] {
		name := strings.TrimPrefix(row, "VARYING_SLOT_")
		attribute, err := strconv.Atoi(strings.TrimPrefix(name, "VAR"))
		switch builtIn, known := builtInSlots[name]; {
		case known:
			slots = append(slots, builtIn)
		case err == nil:
			slots = append(slots, program.Varying(attribute))
		case !strings.HasPrefix(name, "TESS_LEVEL") && !strings.HasPrefix(name, "PATCH"):
			slots = append(slots, program.Unused)
		}
	}
	return slots
}

func (r *stateReader) patchConstants(title string) int {
	return strings.Count(strings.Join(r.tables[title], " "), "SLOT_PATCH")
}

// factorDwords reads the order of the tessellation factors, which Mesa reverses where it can.
func (r *stateReader) factorDwords() []int {
	const reversed, reversedWithInsideApart, triangles = 2, 3, 1
	switch state := r.commands["3DSTATE_TE"]; {
	case state.number("Patch Header Layout") == reversedWithInsideApart && state.number("TE Domain") == triangles:
		return []int{5, 3, 4, 2, 1, 0}
	case state.number("Patch Header Layout") >= reversed:
		return []int{5, 4, 3, 2, 1, 0}
	}
	return nil
}

// vertexElements tells an attribute by where it starts in the one buffer of vertices. Mesa binds that once for each.
func (r *stateReader) vertexElements() (inputs []program.Varying) {
	elements, sizes := r.commands["3DSTATE_VERTEX_ELEMENTS"], r.commands["3DSTATE_VERTEX_BUFFERS"].numbers("Buffer Size")
	whole := program.SlotBytes * len(r.Draw.Vertices) * len(r.Draw.Vertices[0])
	for i, buffer := range elements.numbers("Vertex Buffer Index") {
		input := program.Unused
		if buffer < len(sizes) && sizes[buffer] <= whole {
			input = program.Varying((whole - sizes[buffer] + elements.numbers("Source Element Offset")[i]) / program.SlotBytes)
		}
		inputs = append(inputs, input)
	}
	if ids := r.commands["3DSTATE_VF_SGVS"]; ids.isSet("VertexID Enable") {
		inputs[ids.number("VertexID Element Offset")] = program.VertexIDs
	}
	return inputs
}

func (r *stateReader) pixelState(s *program.Stage, simd int) {
	state, extra, setup := r.commands["3DSTATE_PS"], r.commands["3DSTATE_PS_EXTRA"], r.commands["3DSTATE_SBE"]
	place := kernelPlace(state, simd)
	s.ConstantStart = state.number("Dispatch GRF Start Register For Constant/Setup Data " + strconv.Itoa(place))
	s.Pixel = program.PixelState{
		SourceDepth: extra.isSet("Pixel Shader Uses Source Depth"), SourceW: extra.isSet("Pixel Shader Uses Source W"),
		SampleOffsets: state.isSet("Position XY Offset Select"), Coverage: extra.isSet("Input Coverage Mask State"),
		WritesMask: extra.isSet("oMask Present to Render Target"), WritesDepth: extra.isSet("Pixel Shader Computed Depth Mode"),
		Discards: extra.isSet("Pixel Shader Kills Pixel"),
	}
	for kind := range s.Pixel.Barycentrics {
		s.Pixel.Barycentrics[kind] = r.commands["3DSTATE_WM"].number("Barycentric Interpolation Mode")>>kind&1 != 0
	}
	vertex, first := r.entry("VS Output"), 2*setup.number("Vertex URB Entry Read Offset")
	sources := r.commands["3DSTATE_SBE_SWIZ"].numbers("Source Attribute")
	for i := range setup.number("Number of SF Output Attributes") {
		if i < len(sources) {
			i = sources[i]
		}
		s.Inputs = append(s.Inputs, vertex[first+i])
	}
}

// kernelPlace says which of a pixel shader's kernels has a width.
func kernelPlace(state command, simd int) int {
	if first := "Kernel[0] SIMD Width"; state.has(first) { // from Xe2 on there are two, and each states its own
		if 16<<state.number(first) == simd {
			return 0
		}
		return 1
	}
	// The narrowest width that is enabled has the first of three places, and wider ones count down from the last.
	hasWidth := func(simd int) bool { return state.isSet(strconv.Itoa(simd) + " Pixel Dispatch Enable") }
	if isOnlyWidth := !hasWidth(8) && hasWidth(16) != hasWidth(32); isOnlyWidth {
		return 0
	}
	return map[int]int{8: 0, 16: 2, 32: 1}[simd]
}

// bindingTable reads rows such as "ubo #1". They count a stage's declarations, where the block of
// plain uniforms comes first, and that of Mesa's own values last.
func (r *stateReader) bindingTable(s *program.Stage) {
	blocks := r.numbers(s.Kind, `std140, binding = (\d+)`)
	for index, row := range r.tables[stageNames[s.Kind].table] {
		group, text, _ := strings.Cut(row, " #")
		n, _ := strconv.Atoi(text)
		resource := program.Resource{Index: index, Number: n}
		switch {
		case group == "render target":
			resource.Kind = program.RenderTarget
		case group == "texture":
			resource.Kind = program.Texture
		case group == "image":
			resource.Kind, resource.Number = program.Texture, r.storageImages(s.Kind)[0]+n
		case group == "ubo" && n > 0 && n <= len(blocks):
			resource.Kind, resource.Number = program.ConstantBuffer, blocks[n-1]
		case group == "ssbo":
			resource.Kind, resource.Number = program.WritableBuffer, r.numbers(s.Kind, `std430, binding = (\d+)`)[n]
		default:
			continue
		}
		s.Resources = append(s.Resources, resource)
	}
}

// pushedConstants reads each dword, which is a tag or else a number of Mesa's.
func (r *stateReader) pushedConstants(s *program.Stage) {
	dwords := r.pushedDwords(s.Kind)
	s.ConstantRegisters = (len(dwords) + r.t.NativeWidth() - 1) / r.t.NativeWidth()
	for i, value := range dwords {
		buffer, offset, isTag := untag(value)
		if !isTag {
			buffer, offset = len(r.Draw.ConstantBuffers), len(r.added)
			r.added = le.AppendUint32(r.added, value)
		}
		s.Pushed = append(s.Pushed, program.PushedRange{Buffer: buffer, Offset: offset, Size: 4, At: 4 * i})
	}
}
