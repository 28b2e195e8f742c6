package diag

// What to do with a source that genplay cannot take, whether the IR parser or clang finds that out.
const (
	PortingCUDA = "write it as OpenCL C, where __global__ is kernel, its pointers are global, __shared__ is local, " +
		"threadIdx.x is get_local_id(0), blockIdx.x get_group_id(0), blockDim.x get_local_size(0), " +
		"and __syncthreads() barrier(CLK_LOCAL_MEM_FENCE)"
	PortingShaders = "give genplay Vulkan's SPIR-V, which dxc -spirv and slangc make of HLSL, and naga of WGSL; " +
		"or write it in GLSL"
	ChoosingGLSL = "choose GLSL as the language (in the command, -x glsl)"
	// SPIR-V needs no other tool, whereas DPC++'s bitcode needs a recent clang.
	BuildingSYCL = "compile it with DPC++, as in mkdir out && icpx -fsycl -shared -fPIC -save-offload-code=out k.cpp, " +
		"and give genplay a .spv file from out"
)
