package pipeline

import (
	"time"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/lower/stage"
	"github.com/genplay-dev/genplay/core/internal/metadata"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/programscope"
	"github.com/genplay-dev/genplay/core/internal/simt"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/visaasm"
)

// Options says what to compile for.
type Options struct {
	Target *target.Target
	// SIMD forces a width. With 0 each kernel gets the widest that fits in registers, unless that is slower.
	SIMD int
	// Kernel, if not empty, is the only one to make code for.
	Kernel string
	// PatchTokens reaches program-scope variables from the bases of their buffers, not by relocations.
	PatchTokens bool
	// Calls says how functions are called.
	Calls Calls
	// Flags adds to the options that the module states. Unit.Settings gives the result.
	Flags metadata.Options
	// Original, if not empty, is the text that the source was made from. Positions count in it.
	Original string

	// OneKernel makes code for the first kernel if Kernel names none, as the page wants while a name is being edited.
	OneKernel bool
	// DropOthers saves time by emptying the kernels that Kernel does not name. It changes only the IR.
	DropOthers bool
	// Check verifies the IR after each change, the allocation, and the machine code. A failure is an internal error.
	Check bool
	// Observe, if set, is called after each stage.
	Observe func(Stage)
	// BeforePass and Placed are for package locate. Only Unit, Kernel and Code of the stage are of use.
	BeforePass func(pass string, s Stage)
	Placed     simt.PlaceObserver
}

// Unit is a module on its way through the passes, with what they have made of it so far.
type Unit struct {
	Options
	// Translated is the IR that was made from Original, if there is one.
	Translated string
	Module     *ir.Module
	// Text is nil unless the source is vISA. Module is then empty.
	Text    *visaasm.Module
	Buffers []*program.Buffer
	// Remarks explains the decisions of the passes that have run, in order.
	Remarks []diag.Remark
	// Layout is nil until program-scope has run.
	Layout *programscope.Layout

	// StageSettings is what a module of graphics shaders said of them, in variables that are gone once it is read.
	StageSettings graphics.Settings

	// KernelNames has every kernel of the module, and Kernels those that have been compiled.
	KernelNames []string
	Kernels     []*Kernel

	// isVISA is known from the start, before there is a Text.
	isVISA bool
	// blank says that the source is only white space.
	blank         bool
	firstFunction diag.Pos
	imageWarning  *diag.Error
	// step and at say what the compiler is working on, for an internal error.
	step string
	at   diag.Pos
	// resumed is when the current stage began.
	resumed time.Duration

	metadata *metadata.Metadata
	settings metadata.Options
	// stages is nil unless the module has graphics shaders.
	stages map[*ir.Func]*stage.Shader
	// recorded says that a pass has put something in the metadata.
	recorded bool
}

// PrintIR is the module as it stands.
func (u *Unit) PrintIR() string {
	u.writeMetadata()
	return ir.Print(u.Module)
}

// announceStep is for a pass on IR that runs others.
func (u *Unit) announceStep(pass string) {
	if u.BeforePass != nil {
		u.BeforePass(pass, Stage{Unit: u})
	}
}
