package translate

import (
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// The inputs and outputs of the stages that draw.

// interfaceVariable declares the Input or Output variable at hand.
func (t *translator) interfaceVariable(pointer, object *typ, initializer *value) {
	t.invocationVariable(pointer, object, initializer)
}

// impliedUses lists the variables that an instruction uses without naming them.
func (t *translator) impliedUses(*spirv.Inst) []spirv.ID { return nil }

// stageMode reads an execution mode that is not about work-groups or floats.
func (t *translator) stageMode(*entryPoint, uint32, []uint32) {}

// beginStage writes what an entry point does first, when its variables have been allocated.
func (t *translator) beginStage(e *entryPoint) {
	if e.stage != program.Compute {
		t.fail("the inputs and outputs of a %s shader are not supported", e.stage)
	}
}

// endStage writes what an entry point does before each of its returns.
func (t *translator) endStage(*entryPoint) {}

func addStageInstructions(handlers) {}

// stageExtended translates the instruction of GLSL.std.450 at hand if it is one that reads an input.
func (t *translator) stageExtended(string) bool { return false }
