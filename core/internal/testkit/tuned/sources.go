package tuned

import (
	"embed"
	"fmt"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
)

//go:embed kernels/*.cl
var kernelFiles embed.FS

type sourceFunc = func() (corpus.Source, error)

const relaxedMath = "-cl-fast-relaxed-math"

func ours(name string, options ...string) sourceFunc {
	return func() (corpus.Source, error) {
		text, err := kernelFiles.ReadFile("kernels/" + name + ".cl")
		return corpus.Source{Text: text, Options: append([]string{"-cl-std=CL3.0"}, options...)}, err
	}
}

// defines turns "A=1 B" into build options.
func defines(macros string) (options []string) {
	for macro := range strings.FieldsSeq(macros) {
		options = append(options, "-D"+macro)
	}
	return options
}

// embedded joins the texts in a library that have these marks.
func embedded(library corpus.Set, macros string, marks ...string) sourceFunc {
	return func() (corpus.Source, error) {
		text, err := library.Embedded(marks...)
		return corpus.Source{Text: text, Options: append(defines(macros), "-cl-std=CL1.2")}, err
	}
}

// clblast builds a routine as the library does for Intel's GPUs. The macros are tuned parameters, from src/database in
// CLBlast's repository.
func clblast(macros string, marks ...string) sourceFunc {
	return embedded(corpus.CLBlast, macros+" USE_INLINE_KEYWORD=1", append([]string{"int GetGroupIDFlat()"}, marks...)...)
}

func clblastGEMM(macros string) sourceFunc {
	return clblast(macros, "realM InitAccRegisters()", "void XgemmBody(")
}

// hashcat calls the compression function of one of its hashes on a chain of blocks, as a key derivation does.
// A block is so many arrays of four words.
func hashcat(hash, digestType string, digestLength, quads int) sourceFunc {
	var parts []string
	for i := range quads {
		parts = append(parts, fmt.Sprint("w + ", 4*i))
	}
	text := fmt.Sprintf(`#include "inc_vendor.h"
#undef DECLSPEC
#define DECLSPEC static inline
#include "inc_types.h"
#include "inc_platform.cl"
#include "inc_common.cl"
#include "inc_hash_%[1]s.cl"
kernel void k(global const u32 *blocks, global %[2]s *digests, int count) {
  const int me = get_global_id(0), all = get_global_size(0);
  %[2]s digest[%[3]d];
  for (int i = 0; i < %[3]d; i++) digest[i] = digests[me * %[3]d + i];
  for (int n = 0; n < count; n++) {
    u32 w[%[4]d];
    for (int i = 0; i < %[4]d; i++) w[i] = blocks[(n * all + me) * %[4]d + i];
    %[1]s_transform(%[5]s, digest);
  }
  for (int i = 0; i < %[3]d; i++) digests[me * %[3]d + i] = digest[i];
}
`, hash, digestType, digestLength, 4*quads, strings.Join(parts, ", "))
	return func() (corpus.Source, error) {
		dir, err := corpus.Hashcat.Folder()
		options := defines("KERNEL_STATIC VENDOR_ID=8 DEVICE_TYPE=4 VECT_SIZE=1 " +
			"DGST_ELEM=4 DGST_R0=0 DGST_R1=1 DGST_R2=2 DGST_R3=3")
		return corpus.Source{
			Text: []byte(text), Dir: dir + "/usr/share/hashcat/OpenCL", Options: append(options, "-cl-std=CL1.2"),
		}, err
	}
}
