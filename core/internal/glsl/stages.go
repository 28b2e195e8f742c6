package glsl

// This file finds the shaders of a text, and the stage of each.

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
)

// Stage is named as in `#pragma shader_stage`, which is glslc's.
type Stage string

// The stages.
const (
	Vertex      Stage = "vertex"
	TessControl Stage = "tesscontrol"
	TessEval    Stage = "tesseval"
	Geometry    Stage = "geometry"
	Fragment    Stage = "fragment"
	Compute     Stage = "compute"
)

var stages = []Stage{Vertex, TessControl, TessEval, Geometry, Fragment, Compute}

// stageSigns has words that give away a stage. The first row that a text has a word of wins.
var stageSigns = [...]struct {
	stage Stage
	words string
}{
	{Compute, "local_size_x local_size_x_id gl_GlobalInvocationID gl_LocalInvocationID gl_LocalInvocationIndex gl_WorkGroupID"},
	{Geometry, "EmitVertex EmitStreamVertex"},
	{TessEval, "gl_TessCoord"},
	{TessControl, "gl_out gl_TessLevelOuter"},
	{Vertex, "gl_Position attribute gl_VertexID gl_VertexIndex"},
}

// section has the lines of one shader.
type section struct {
	stage Stage
	lines [][]token
	// at is the place of its pragma, if it has one.
	at place
}

// sections cuts a text at each `#pragma shader_stage`. What comes before the first belongs to every shader.
// A text with none has the given stage, or else the one that its words suggest.
func sections(lines [][]token, given Stage, words wordSet) []section {
	var common [][]token
	var found []section
	for _, line := range lines {
		switch {
		case line[0].text == "#" && textAt(line, 1) == "pragma" && textAt(line, 2) == "shader_stage":
			found = append(found, section{stage: stageOfPragma(line[2:]), lines: slices.Clone(common), at: line[2].place})
			checkTogether(found)
		case len(found) == 0:
			common = append(common, line)
		default:
			found[len(found)-1].lines = append(found[len(found)-1].lines, line)
		}
	}
	if len(found) == 0 {
		return []section{{stage: guessStage(given, words), lines: common}}
	}
	if found[0].stage == Fragment {
		slices.Reverse(found)
	}
	return found
}

func stageOfPragma(tokens []token) Stage {
	if len(tokens) != 4 || tokens[1].text != "(" || tokens[3].text != ")" {
		tokens[0].fail("expected #pragma shader_stage(STAGE)")
	}
	name := tokens[2]
	switch {
	case isAmong(name.text, "mesh task"):
		name.fail(noMeshShaders)
	case isAmong(name.text, "raygen closest closesthit anyhit miss intersect callable"):
		name.fail(noRayShaders)
	case !slices.Contains(stages, Stage(name.text)):
		name.errorf("there is no stage named %q", name.text).WithNote("the stages are %s", diag.List(stages)).Raise()
	}
	return Stage(name.text)
}

const (
	noMeshShaders = "mesh and task shaders are not supported"
	noRayShaders  = "ray-tracing shaders are not supported"
)

// checkTogether allows the stages that one draw runs.
func checkTogether(found []section) {
	first, last := found[0], found[len(found)-1]
	isPair := first.stage == Vertex && last.stage == Fragment || first.stage == Fragment && last.stage == Vertex
	if len(found) > 2 || len(found) == 2 && !isPair {
		last.at.fail("a text holds one shader, or one vertex and one fragment shader")
	}
}

func guessStage(given Stage, words wordSet) Stage {
	if at, found := words.firstOf("SetMeshOutputsEXT EmitMeshTasksEXT gl_PrimitiveCountNV gl_TaskCountNV"); found {
		at.fail(noMeshShaders)
	}
	if at, found := words.firstOf("GL_EXT_ray_tracing GL_NV_ray_tracing"); found && given == "" {
		at.fail(noRayShaders)
	}
	if given != "" {
		return given
	}
	for _, sign := range stageSigns {
		if _, found := words.firstOf(sign.words); found {
			return sign.stage
		}
	}
	return Fragment
}
