package parser

import (
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
)

const useOpenCL = "choose OpenCL C as the language (in the command, -x opencl), or make IR of it with: " + clangCommand

// foreignSources lists the languages that people may give in place of IR, by what some line starts with or holds.
// The first that matches counts, so C comes last.
var foreignSources = [...]struct{ name, starts, holds, advice string }{
	{"PTX", ".target sm_|.visible .entry|.address_size", "",
		"it is for NVIDIA's GPUs alone, so go back to the CUDA, and " + diag.PortingCUDA},
	{"SYCL", "", "sycl::|sycl.hpp", diag.BuildingSYCL},
	{"CUDA or HIP", "", "__global__|threadIdx.", diag.PortingCUDA},
	{"GLSL", "#version", "gl_GlobalInvocationID|gl_Position|gl_FragColor|mainImage", diag.ChoosingGLSL},
	{"HLSL", "[numthreads|cbuffer ", ": SV_|RWStructuredBuffer", diag.PortingShaders},
	{"WGSL", "@compute|@vertex|@fragment", "", diag.PortingShaders},
	{"Metal", "", "<metal_stdlib>", diag.PortingShaders},
	{"Triton", "@triton.jit|tt.func", "",
		"run it once on Intel's back end, and give genplay the .spv or .llir from Triton's cache"},
	{"C source", "kernel |__kernel |#include|#define|#pragma|typedef |void |int |float |template", "", useOpenCL},
}

// ExplainForeign replaces a syntax error if the text is in another language.
func ExplainForeign(source string, err *diag.Error) *diag.Error {
	// A text shows its language soon, and a key press should not pay for reading all of a long one again.
	const sampleBytes = 1 << 16
	found := len(foreignSources)
	for line := range strings.Lines(source[:min(len(source), sampleBytes)]) {
		line = strings.TrimSpace(line)
		if matchesAny(line, "define |declare |target |.kernel ", strings.HasPrefix) {
			return err
		}
		isComment := matchesAny(line, ";|//", strings.HasPrefix)
		for i, row := range foreignSources[:found] {
			if !isComment && (matchesAny(line, row.starts, strings.HasPrefix) || matchesAny(line, row.holds, strings.Contains)) {
				found = i
				break
			}
		}
	}
	if found == len(foreignSources) {
		return err
	}
	return diag.Errorf(err.Pos, "this looks like %s, not LLVM IR", foreignSources[found].name).
		WithNote("%s", foreignSources[found].advice)
}

// matchesAny tries each of some texts that have "|" between them.
func matchesAny(line, texts string, matches func(line, text string) bool) bool {
	for text := range strings.SplitSeq(texts, "|") {
		if text != "" && matches(line, text) {
			return true
		}
	}
	return false
}
