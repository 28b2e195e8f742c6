package tuned

import "github.com/genplay-dev/genplay/core/internal/testkit/corpus"

// families lists the kernels. Those without a source are in kernels/. Add new ones at the end of a family, so that
// the same ones stay held out.
var families = []family{
	{"gemm", gemms}, {"dpas", dpasProducts}, {"convolution", convolutions}, {"fft", ffts}, {"reduction", reductions},
	{"sort", sorts}, {"quantized", quantizedProducts}, {"attention", attentions}, {"hash", hashes},
	{"activation", activations},
}

var gemms = []Kernel{
	{
		Name: "clblast-gemm-a770", Entry: "Xgemm", global: []int{16, 4}, local: []int{16, 4},
		source: clblastGEMM("PRECISION=32 GEMMK=1 KREG=16 KWG=1 KWI=1 MDIMA=16 MDIMC=16 MWG=64 NDIMB=4 NDIMC=4 NWG=32 " +
			"SA=0 SB=0 STRM=0 STRN=0 VWM=1 VWN=8"),
		args: []arg{64, 32, 128, 1.5, 0.5, floats(8192), floats(8192), floats(4096), 0, 0},
	},
	{
		Name: "clblast-gemm-xe-half", Entry: "Xgemm", global: []int{16, 8}, local: []int{16, 8},
		source: clblastGEMM("PRECISION=16 GEMMK=0 KREG=1 KWG=16 KWI=2 MDIMA=16 MDIMC=16 MWG=64 NDIMB=16 NDIMC=8 NWG=128 " +
			"SA=1 SB=1 STRM=0 STRN=1 VWM=1 VWN=8"),
		args: []arg{64, 128, 64, 1.0, 1.0, halves(4096), halves(8192), halves(8192), 0, 0},
	},
	{
		Name: "clblast-gemm-xe", Entry: "Xgemm", global: []int{8, 8}, local: []int{8, 8},
		source: clblastGEMM("PRECISION=32 GEMMK=0 KREG=1 KWG=16 KWI=2 MDIMA=8 MDIMC=8 MWG=64 NDIMB=16 NDIMC=8 NWG=64 " +
			"SA=1 SB=1 STRM=0 STRN=1 VWM=1 VWN=2"),
		args: []arg{64, 64, 64, 1.5, 0.5, floats(4096), floats(4096), floats(4096), 0, 0},
	},
	{Name: "gemm-tile", global: []int{16}, local: []int{16}, args: []arg{floats(1024), floats(1024), 64}},
	{
		Name: "gemm-local", global: []int{8, 8}, local: []int{8, 8},
		args: []arg{floats(4096), floats(4096), floats(1024), 32, 128},
	},
	{
		Name: "clblast-gemm-direct", Entry: "XgemmDirectNN", global: []int{8, 8}, local: []int{8, 8},
		source: clblast("PRECISION=32 KWID=2 MDIMAD=8 MDIMCD=8 NDIMBD=8 NDIMCD=8 PADA=1 PADB=1 VWMD=4 VWND=4 WGD=32",
			"void XgemmDirectNN("),
		args: []arg{32, 32, 128, 1.5, 0.5, floats(4096), 0, 32, floats(4096), 0, 32, floats(1024), 0, 32, 0, 0, 0},
	},
	{
		Name: "opencv-gemm", Entry: "intelblas_gemm_buffer_NN_sp", global: []int{8, 4}, local: []int{8, 4}, AssumesWidth: true,
		source: embedded(corpus.OpenCVCore, "INTEL_DEVICE", "intelblas_gemm_buffer_NN_sp(\n"),
		args:   []arg{floats(4096), 0, floats(4096), 0, floats(1024), 0, 32, 32, 128, 1.5, 0.5, 128, 32, 32, 0, 128},
	},
	{
		Name: "gemm-blocks", global: []int{64, 1}, local: []int{64, 1},
		args: []arg{floats(4096), floats(4096), floats(1024), 32, 128},
	},
	{
		Name: "gemm-half", global: []int{16, 2}, local: []int{16, 2},
		args: []arg{halves(1536), halves(6144), halves(1024), 64, 96},
	},
}

const (
	matrixExtension  = "cl_intel_subgroup_matrix_multiply_accumulate"
	block2DExtension = "cl_intel_subgroup_2d_block_io"
)

var dpasProducts = []Kernel{
	{
		Name: "dpas-blocks", needs: matrixExtension, global: []int{32, 1}, local: []int{32, 1},
		args: []arg{halves(4096), halves(16384), floats(1024), 64, 256},
	},
	{
		Name: "dpas-2d", needs: block2DExtension, global: []int{16, 2}, local: []int{16, 2},
		args: []arg{halves(8192), halves(8192), floats(1024), 32, 256},
	},
	{
		Name: "dpas-bytes", needs: matrixExtension, global: []int{32}, local: []int{32},
		args: []arg{uints(2048), uints(2048), floats(32), floats(1024), 8},
	},
}

var convolutions = []Kernel{
	{
		Name: "opencv-convolution", Entry: "conv", global: []int{1, 2, 16}, local: []int{1, 1, 16},
		source: embedded(corpus.OpenCVDNN, "KERNEL_IDLF convolve_simd=conv TYPE=1 Dtype=float SIMD_SIZE=16 APPLY_BIAS=1 "+
			"OUT_BLOCK_WIDTH=8 OUT_BLOCK_HEIGHT=4 INVEC_SIZE=6 KERNEL_WIDTH=3 KERNEL_HEIGHT=3 STRIDE_X=1 STRIDE_Y=1 "+
			"DILATION_X=1 DILATION_Y=1 INPUT_PAD_W=1 INPUT_PAD_H=1 INPUT_PAD_RIGHT=1 INPUT_PAD_BOTTOM=1 INPUT_WIDTH=8 "+
			"INPUT_HEIGHT=8 INPUT_PITCH=64 OUTPUT_PITCH=64 INPUT_DEPTH=16 TOTAL_INPUT_DEPTH_SIZE=16 TOTAL_OUTPUT_DEPTH=16 "+
			"NUM_FILTERS=16 ALIGNED_NUM_FILTERS=16 FILTERS_IN_GROUP=1 LEFT_FILTERS=0 FUSED_CONV_RELU", "defined KERNEL_IDLF"),
		args: []arg{
			0.25, floats(1024), 0, floats(2304), 0, floats(16), 0, floats(1024), 0,
			uint16(8), uint16(8), uint16(8), uint16(8),
		},
	},
	{
		Name: "conv-winograd", global: []int{16, 4, 1}, local: []int{16, 4, 1},
		args: []arg{floats(16 * 340), floats(256), floats(256), 32, 8, 16},
	},
	{
		Name: "clblast-convolution", Entry: "XconvgemmNormal", global: []int{8, 8, 1}, local: []int{8, 8, 1},
		source: clblast("PRECISION=32 ROUTINE_CONVGEMM KWID=1 MDIMAD=16 MDIMCD=8 NDIMBD=16 NDIMCD=8 PADA=0 PADB=0 VWMD=2 "+
			"VWND=2 WGD=32", "void XgemmDirectNN(", "real GlobalToPrivateCheckedImage("),
		args: []arg{32, 32, 72, floats(2304), 0, floats(1024), 0, 1024, floats(256), 0, 4, 8, 8, 3, 3, 1, 1, 1, 1, 1, 1, 4, 8},
	},
	{
		Name: "conv-depthwise", global: []int{32, 2, 3}, local: []int{32, 2, 1},
		args: []arg{halves(3072), halves(1152), halves(128), halves(3072), 8, 3, 32},
	},
	{
		Name: "conv-stencil", global: []int{16, 8}, local: []int{16, 8},
		args: []arg{floats(384 * 24), floats(384 * 24), floats(5), 24, 384, 16},
	},
	{
		Name: "opencv-filter", Entry: "filter2DSmall", global: []int{8, 8}, local: []int{8, 8},
		source: embedded(corpus.OpenCVImgproc, "cn=1 ANCHOR_X=1 ANCHOR_Y=1 KERNEL_SIZE_X=3 KERNEL_SIZE_Y=3 PX_LOAD_VEC_SIZE=4 "+
			"PX_LOAD_NUM_PX=4 PX_PER_WI_X=8 PX_PER_WI_Y=2 PRIV_DATA_WIDTH=12 BORDER_REFLECT_101 NO_BORDER_ISOLATED "+
			"PX_LOAD_X_ITERATIONS=3 PX_LOAD_Y_ITERATIONS=4 srcT=uchar srcT1=uchar dstT=uchar dstT1=uchar WT=float WT1=float "+
			"convertToWT=convert_float convertToDstT=convert_uchar_sat_rte PX_LOAD_FLOAT_VEC_CONV=convert_float4 INTEL_DEVICE "+
			"COEFF=DIG(.0625f)DIG(.125f)DIG(.0625f)DIG(.125f)DIG(.25f)DIG(.125f)DIG(.0625f)DIG(.125f)DIG(.0625f)",
			"void filter2DSmall("),
		args: []arg{uints(512), 64, 0, 0, 64, 16, uints(256), 64, 0, 16, 64, 0.0},
	},
}

var ffts = []Kernel{
	{
		Name: "opencv-fft", Entry: "fft_multi_radix_rows", global: []int{64, 2}, local: []int{64, 1},
		source: embedded(corpus.OpenCVCore, "LOCAL_SIZE=512 kercn=8 FT=float CT=float2 COMPLEX_INPUT COMPLEX_OUTPUT "+
			"NO_CONJUGATE INTEL_DEVICE RADIX_PROCESS=fft_radix8(smem,twiddles+0,ind,1,64);fft_radix8(smem,twiddles+7,ind,8,64);"+
			"fft_radix8(smem,twiddles+63,ind,64,64);", "void fft_multi_radix_rows("),
		args: []arg{floats(2048), 4096, 0, 2, 512, floats(2048), 4096, 0, 2, 512, floats(1024), 4096, 0, 64, 2},
	},
	{Name: "fft-registers", global: []int{64}, local: []int{64}, args: []arg{floats(2048), floats(2048), 16}},
	{Name: "fft-local", global: []int{128}, local: []int{64}, args: []arg{floats(1024), floats(512)}},
}

var reductions = []Kernel{
	{
		Name: "clblast-dot", Entry: "Xdot", global: []int{256}, local: []int{256},
		source: clblast("PRECISION=32 WGS1=256 WGS2=64", "void XdotEpilogue("),
		args:   []arg{4096, floats(4096), 0, 1, floats(4096), 0, 1, floats(1), 0},
	},
	{
		Name: "layer-norm", global: []int{128}, local: []int{64},
		args: []arg{floats(4096), floats(2048), floats(2048), floats(4096), 512},
	},
	{Name: "scan", global: []int{128}, local: []int{128}, args: []arg{uints(4096), uints(4096), 8}},
	{Name: "softmax", global: []int{64}, local: []int{64}, args: []arg{floats(1024), floats(1024), 4.0}},
	{Name: "first-within", global: []int{64}, local: []int{64}, args: []arg{floats(512), floats(256), uints(64), 128, 0.3}},
	{
		Name: "clblast-gemv", Entry: "XgemvFastRot", global: []int{32}, local: []int{32},
		source: clblast("PRECISION=32 VW3=8 WGS3=32 WPT3=32", "void XgemvFastRot("),
		args:   []arg{32, 256, 1.5, 0.5, 1, floats(8192), 0, 256, floats(256), 0, 1, floats(32), 0, 1, 0, 0, 0, 0},
	},
}

var sorts = []Kernel{
	{Name: "sort-bitonic", global: []int{128}, local: []int{128}, args: []arg{uints(256), uints(256)}},
	{Name: "sort-network", global: []int{64}, local: []int{64}, args: []arg{floats(1024)}},
	{Name: "sort-shuffle", global: []int{64}, local: []int{64}, args: []arg{uints(256)}},
}

var quantizedProducts = []Kernel{
	{
		Name: "matvec-q4", source: ours("matvec-q4", relaxedMath), global: []int{32}, local: []int{32},
		args: []arg{uints(2048), halves(512), floats(2048), floats(8), 64},
	},
	{
		Name: "matvec-q8", global: []int{64}, local: []int{64},
		args: []arg{uints(4096), halves(512), uints(1024), halves(128), floats(4), 128},
	},
	{
		Name: "matvec-q6", source: ours("matvec-q6", relaxedMath), global: []int{64}, local: []int{64},
		args: []arg{uints(2048), uints(1024), uints(256), halves(256), floats(64), 16},
	},
}

var attentions = []Kernel{
	{
		Name: "attention-flash", source: ours("attention-flash", relaxedMath), global: []int{64}, local: []int{64},
		args: []arg{floats(1024), floats(1024), floats(1024), floats(1024), 64, 0.25},
	},
	{
		Name: "attention-decode", source: ours("attention-decode", relaxedMath), global: []int{32}, local: []int{32},
		args: []arg{halves(128), halves(4096), halves(4096), floats(128), 32, 0.125},
	},
	{
		Name: "attention-tiles", source: ours("attention-tiles", relaxedMath), global: []int{64}, local: []int{64},
		args: []arg{halves(512), halves(2048), halves(2048), floats(512), 64, 0.25},
	},
}

var hashes = []Kernel{
	{
		Name: "hashcat-sha256", source: hashcat("sha256", "u32", 8, 4), global: []int{32}, local: []int{32},
		args: []arg{uints(1024), uints(256), 2},
	},
	{
		Name: "hashcat-md5", source: hashcat("md5", "u32", 4, 4), global: []int{32}, local: []int{32},
		args: []arg{uints(2048), uints(128), 4},
	},
	{
		Name: "hashcat-sha512", source: hashcat("sha512", "u64", 8, 8), global: []int{32}, local: []int{32},
		args: []arg{uints(2048), uints(512), 2},
	},
	{Name: "chacha", global: []int{64}, local: []int{64}, args: []arg{uints(16), uints(1024)}},
	{Name: "keccak", global: []int{32}, local: []int{32}, args: []arg{uints(1600), uints(48)}},
	{Name: "philox", global: []int{64}, local: []int{64}, args: []arg{uints(2048), 12345, 8}},
}

var activations = []Kernel{
	{
		Name: "softplus", source: ours("softplus", relaxedMath), global: []int{128}, local: []int{64},
		args: []arg{floats(128), floats(128)},
	},
	{
		Name: "gelu", source: ours("gelu", relaxedMath), global: []int{128}, local: []int{64},
		args: []arg{floats(512), floats(512), floats(512)},
	},
	{
		Name: "rope-silu", source: ours("rope-silu", relaxedMath), global: []int{64, 3}, local: []int{64, 1},
		args: []arg{floats(384), floats(384), 10000.0, 64},
	},
}
