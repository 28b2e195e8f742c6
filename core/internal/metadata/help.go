package metadata

import "slices"

const foreignHelp = "A field that genplay does not know. It is written back as it was read."

// NoEffectHelp is the help of each option that the compiler neither obeys nor sets.
const NoEffectHelp = "No effect: genplay only writes it back."

// optionRecords are those in which a front end asks for things.
var optionRecords = []string{"Module", "CompileOptions", "ComputeShader", "PixelShader", "Push"}

// helpFor explains a field that the compiler sets or obeys. It is empty for any other that is no option.
func helpFor(owner, name string) string {
	for _, section := range help {
		if section.owner != owner {
			continue
		}
		for _, field := range section.fields {
			if field.name == name {
				return field.text
			}
		}
	}
	if slices.Contains(optionRecords, owner) {
		return NoEffectHelp
	}
	return ""
}

type fieldHelp struct{ name, text string }

// help is by owner: the Go name of a record, or a part of a kernel's summary.
var help = [...]struct {
	owner  string
	fields []fieldHelp
}{
	{"Kernel", []fieldHelp{
		{"kernels", "Each entry point, and what a driver must set up to launch it."},
		{"arguments", "The parameters that the source declares."},
		{"implicitArguments", "Values that the source does not declare, but that the code " +
			"needs from the driver or the hardware."},
		{"payload", "The data that all threads share. It is in registers when a thread starts, after r0 and the local IDs."},
		{"bindingTable", "The buffers that messages name by a small index. " +
			"Their addresses are 32-bit offsets, which are cheaper than 64-bit pointers."},
		{"stage", "The stage of the graphics pipeline that runs this shader."},
		{"registers", "Where each input and each pushed constant lies when a thread starts."},
		{"pushedConstants", "What is copied into registers before a thread starts. The shader loads all other constants itself."},
		{"gatherMap", "The pushed dwords as the hardware is told of them: " +
			"a mask for each 16-byte row, in an even number of entries."},
		{"resources", "The binding table: what each index in a message names."},
		{"outputSlots", "What each 16-byte slot of an output vertex holds in the URB, the memory between stages."},
		{"simd", "How many work-items one hardware thread runs."},
		{"grfCount", "The general registers that each thread is given."},
		{"localIdBytes", "The registers after r0 that hold each channel's local ID, in bytes."},
		{"barriers", "How many hardware barriers a work-group needs."},
		{"localBytes", "Shared local memory for the kernel's own variables. Local arguments come after it."},
		{"privateBytes", "Scratch memory of one thread for the private variables that could not be kept in registers."},
		{"spillBytes", "Scratch memory of one thread for values that the register allocator had no room for."},
		{"requiredWorkGroupSize", "The only work-group size that the kernel may be launched with."},
		{"requiredSubGroupSize", "The SIMD width that the source demands."},
	}},
	{"Implicit", []fieldHelp{
		{"r0", "The header that hardware gives each thread: its work-group's ID, its barrier and its scratch memory."},
		{"payloadHeader", "The offset that the launch adds to every global ID."},
		{"workDim", "How many dimensions the launch has."},
		{"numWorkGroups", "How many work-groups there are in each dimension."},
		{"globalSize", "How many work-items there are in each dimension."},
		{"localSize", "The size of this work-group."},
		{"enqueuedLocalSize", "The work-group size that the launch asked for. A global ID is computed from it."},
		{"localIdX", "Each channel's place in its work-group, in the first dimension."},
		{"localIdY", "Each channel's place in its work-group, in the second dimension."},
		{"localIdZ", "Each channel's place in its work-group, in the third dimension."},
		{"constBase", "The address of the constant buffer, with patch tokens."},
		{"globalBase", "The address of the global buffer, with patch tokens."},
		{"privateBase", "The address of the memory that holds private variables."},
		{"printfBuffer", "The address of the buffer that printf writes to."},
		{"bufferOffset", "How far a pointer lies past the start of its surface, which must be a multiple of 4."},
		{"imageHeight", "An image's height in pixels."},
		{"imageWidth", "An image's width in pixels."},
		{"imageDepth", "A 3D image's depth in pixels."},
		{"imageDataType", "How an image stores each channel, by OpenCL's number."},
		{"imageOrder", "Which channels an image has, by OpenCL's number."},
		{"imageArrSize", "How many layers an image array has."},
		{"smpAddress", "A sampler's addressing mode. An integer image with a border is loaded from, not sampled."},
		{"smpNormalized", "Whether a sampler's coordinates run from 0 to 1."},
		{"smpSnapWA", "Whether negative coordinates must be moved to -1, lest the sampler round them into the image."},
	}},
	{"Payload", []fieldHelp{
		{"arg_bypointer", "A pointer argument: a 64-bit address, an offset into local memory, " +
			"or nothing if the binding table serves."},
		{"arg_byvalue", "An argument that is passed by value, or a piece of one."},
		{"buffer_offset", "How far a pointer lies past the start of its surface, which must be a multiple of 4."},
		{"buffer_address", "The 64-bit address of a buffer that is also in the binding table."},
		{"global_id_offset", "The offset that the launch adds to every global ID."},
		{"local_size", "The size of this work-group."},
		{"enqueued_local_size", "The work-group size that the launch asked for. A global ID is computed from it."},
		{"global_size", "How many work-items there are in each dimension."},
		{"group_count", "How many work-groups there are in each dimension."},
		{"work_dimensions", "How many dimensions the launch has."},
		{"private_base_stateless", "The address of the memory that holds private variables."},
		{"printf_buffer", "The address of the buffer that printf writes to."},
		{"const_base", "The address of the constant buffer, with patch tokens."},
		{"global_base", "The address of the global buffer, with patch tokens."},
		{"image_height", "An image's height in pixels."},
		{"image_width", "An image's width in pixels."},
		{"image_depth", "A 3D image's depth in pixels."},
		{"image_channel_data_type", "How an image stores each channel, by OpenCL's number."},
		{"image_channel_order", "Which channels an image has, by OpenCL's number."},
		{"image_array_size", "How many layers an image array has."},
		{"sampler_address", "A sampler's addressing mode. An integer image with a border is loaded from, not sampled."},
		{"sampler_normalized", "Whether a sampler's coordinates run from 0 to 1."},
		{"sampler_snap_wa", "Whether negative coordinates must be moved to -1, lest the sampler round them into the image."},
	}},
	{"Module", []fieldHelp{
		{"compOpt", "The options of this compilation, from the input and from flags."},
		{"FuncMD", "What is known of each function, by name."},
		{"pushInfo", "Which constants a graphics shader finds in its registers."},
		{"psInfo", "The settings of a pixel shader."},
		{"csInfo", "The settings of a compute shader."},
		{"shaderData", "More than one replica of a graphics shader is an error."},
		{"RasterizerOrderedViews", "Not supported: a graphics shader with any is an error."},
		{"RasterizerOrderedByteAddressBuffer", "Not supported: a graphics shader with any is an error."},
		{"MinNOSPushConstantSize", "The least room, in dwords, that a graphics shader leaves for runtime values."},
		{"stringConstants", "The variables that lie in the string buffer."},
		{"inlineBuffers", "The program-scope data: 0 is the constant buffer, 1 the strings and 2 the globals."},
		{"GlobalPointerProgramBinaryInfos", "With patch tokens, the pointers in the global buffer. " +
			"The loader adds a buffer's base to each."},
		{"ConstantPointerProgramBinaryInfos", "With patch tokens, the pointers in the constant buffer. " +
			"The loader adds a buffer's base to each."},
		{"GlobalBufferAddressRelocInfo", "The pointers in the global buffer that the loader adds a symbol's address to."},
		{"ConstantBufferAddressRelocInfo", "The pointers in the constant buffer that the loader adds a symbol's address to."},
		{"inlineProgramScopeOffsets", "Where each variable starts in its buffer. -1 marks one that another module defines."},
		{"privateMemoryPerWI", "The most private memory that a work-item of any kernel needs, in bytes."},
	}},
	{"Buffer", []fieldHelp{
		{"alignment", "What the buffer's address must be a multiple of."},
		{"allocSize", "The bytes to allocate. Those past the data are zeros."},
		{"Buffer", "The initial bytes, in hex."},
	}},
	{"PointerPatch", []fieldHelp{
		{"PointerOffset", "Where the pointer lies in its buffer."},
		{"PointeeAddressSpace", "Whose base is added: 1 for the global buffer, 2 for the constant buffer."},
	}},
	{"Relocation", []fieldHelp{
		{"BufferOffset", "Where the pointer lies in its buffer."},
		{"PointerSize", "The bytes of the address that are written."},
		{"Symbol", "The variable or function whose address is added."},
	}},
	{"CompileOptions", []fieldHelp{
		{"DenormsAreZero", "Treats subnormal floats and doubles as zero."},
		{"CorrectlyRoundedDivSqrt", "Rounds float division and sqrt correctly, whatever fast math allows."},
		{"DisableEUFusion", "Asks the driver not to run threads in fused pairs."},
		{"SubgroupIndependentForwardProgressRequired", "Asks the driver to have threads take turns, " +
			"so that one may wait for another."},
		{"OptDisable", "Skips the passes that only make the code better."},
		{"MadEnable", "Lets a multiplication and an addition become one mad, which rounds once."},
		{"NoSignedZeros", "Lets the compiler ignore the sign of a zero."},
		{"NoNaNs", "Lets the compiler assume that no value is a NaN."},
		{"FloatDenormMode16", "Whether subnormal halfs are kept, or flushed to zero."},
		{"FloatDenormMode32", "Whether subnormal floats are kept, or flushed to zero."},
		{"FloatDenormMode64", "Whether subnormal doubles are kept, or flushed to zero."},
		{"FloatRoundingMode", "How arithmetic rounds: 0 to nearest even, 1 up, 2 down, 3 toward zero."},
		{"FloatCvtIntRoundingMode", "How a conversion to an integer rounds: 0 to nearest even, 1 up, 2 down, 3 toward zero."},
		{"UnsafeMathOptimizations", "Allows reordered arithmetic, reciprocals and approximate functions."},
		{"FiniteMathOnly", "Lets the compiler assume that no value is a NaN or an infinity."},
		{"FastRelaxedMath", "Allows all the fast-math liberties at once."},
		{"GreaterThan4GBBufferRequired", "Says that a buffer may exceed 4 GiB, so that every access needs a 64-bit address."},
		{"PushConstantsEnable", "Lets a graphics shader's constants be pushed into its registers."},
		{"ForcePushConstantMode", "How constants reach a graphics shader: 1 pushed as ranges, 3 loaded, and otherwise gathered."},
		{"HasBufferOffsetArg", "Some kernel is told how far a pointer lies past the start of its surface."},
		{"EnableTakeGlobalAddress", "Keeps unused variables that the host could look up by name."},
	}},
	{"ComputeShader", []fieldHelp{
		{"maxWorkGroupSize", "The work-items in the largest work-group of a compute shader."},
		{"waveSize", "Forces a compute shader's SIMD width."},
		{"forcedSIMDSize", "Forces a compute shader's SIMD width, unless waveSize does."},
		{"forceTotalGRFNum", "256 gives each thread that many registers, on the GPUs that can. No other number has an effect."},
	}},
	{"PixelShader", []fieldHelp{
		{"BlendStateDisabledMask", "The render targets that are written without blending."},
		{"SkipSrc0Alpha", "Does not send the first target's alpha with the writes to the others."},
		{"ForceEnableSimd32", "Forces the widest SIMD width."},
		{"DisableSimd32WithDiscard", "Keeps a shader that discards from the widest SIMD width."},
		{"outputDepth", "The shader writes depth."},
		{"outputStencil", "The shader writes stencil, which none can."},
		{"outputMask", "The shader writes a coverage mask, which none can."},
		{"colorOutputMask", "The components that the shader writes to each render target."},
		{"forceEarlyZ", "Tests and writes depth before the pixel shader runs."},
		{"NumSamples", "More than one is an error."},
	}},
	{"Push", []fieldHelp{
		{"pushableAddresses", "Not supported: a graphics shader with any is an error."},
		{"bindlessPushInfo", "Not supported: a graphics shader with any is an error."},
		{"MaxNumberOfPushedBuffers", "How many ranges may be pushed, where constants are pushed as ranges."},
		{"inlineConstantBufferSlot", "A constant buffer from which nothing is pushed."},
		{"constants", "The gathered constants, and the parameter that each has become."},
		{"inputs", "The shader's inputs that are in registers."},
		{"constantReg", "The runtime values, and the parameter that each has become."},
		{"simplePushInfoArr", "The ranges of constant buffers that are pushed."},
		{"simplePushBufferUsed", "How many ranges are pushed."},
		{"pushAnalysisWIInfos", "For each parameter, whether it differs between threads or between channels."},
	}},
	{"Function", []fieldHelp{
		{"localOffsets", "Where each local variable lies in shared local memory."},
		{"functionType", "Whether the driver launches the function, or other code calls it."},
		{"resAllocMD", "The kernel's entries in the binding table."},
		{"CompiledSubGroupsNumber", "How many threads make up a work-group of the required size."},
		{"localSize", "Shared local memory for the kernel's own variables, in bytes."},
		{"localIDPresent", "The code reads a local ID."},
		{"groupIDPresent", "The code reads a work-group's ID."},
		{"globalIDPresent", "The code reads all that a global ID is made of."},
		{"privateMemoryPerWI", "The private memory of one work-item, in bytes."},
		{"hasNonKernelArgLoad", "Some load uses a 64-bit address rather than an argument's surface."},
		{"hasNonKernelArgStore", "Some store uses a 64-bit address rather than an argument's surface."},
		{"hasNonKernelArgAtomic", "Some atomic operation uses a 64-bit address rather than an argument's surface."},
		{"m_OpenCLArgAddressSpaces", "Where each argument points: 1 global, 2 constant, 3 local, or 0 if it is a value."},
		{"m_OpenCLArgAccessQualifiers", "Whether each image argument is read, written or both."},
		{"m_OpenCLArgTypes", "Each argument's type, as the source spells it."},
		{"m_OpenCLArgBaseTypes", "Each argument's type, with typedefs resolved."},
		{"m_OpenCLArgTypeQualifiers", "Each argument's const, restrict and volatile."},
		{"m_OpenCLArgNames", "Each argument's name in the source."},
	}},
	{"LocalOffset", []fieldHelp{
		{"m_Offset", "Where the variable starts, in bytes."},
		{"m_Var", "The variable."},
	}},
	{"Resources", []fieldHelp{
		{"uavsNumType", "How many buffers are in the binding table."},
		{"argAllocMDList", "The entry of each argument."},
	}},
	{"ArgResource", []fieldHelp{
		{"type", "1 for a buffer in the binding table, and 0 for an argument that has no entry."},
		{"indexType", "The index in the binding table, or -1."},
	}},
}
