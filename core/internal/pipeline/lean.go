//go:build lean

package pipeline

import (
	"github.com/genplay-dev/genplay/core/internal/igcir"
	"github.com/genplay-dev/genplay/core/internal/lean"
)

// leftOut stands in for a pass of whole.go.
func leftOut(path Path) *Pass {
	return &Pass{Path: path, Do: keepsCode(func(*Work) { lean.HandOver() })}
}

var (
	expandAssembly         = leftOut(ExplicitOnly)
	restateIntrinsics      = leftOut(ExplicitOnly)
	promoteVolatile        = leftOut(ExplicitOnly)
	inlineChoices          = leftOut(ExplicitOnly)
	copyByVal              = leftOut(ExplicitOnly)
	checkVectorInput       = leftOut(ExplicitOnly)
	expandOverflow         = leftOut(ExplicitOnly)
	splitAggregates        = leftOut(ExplicitOnly)
	expandVectorIntrinsics = leftOut(ExplicitOnly)
	placePrivate           = leftOut(ExplicitOnly)
	formMessages           = leftOut(ExplicitOnly)
	splitInt64             = leftOut(ExplicitOnly)
	formRegions            = leftOut(ExplicitOnly)
	collapseRegions        = leftOut(ExplicitOnly)
	checkVectorLegal       = leftOut(ExplicitOnly)
	bale                   = leftOut(ExplicitOnly)

	bindBuffers    = leftOut(GraphicsOnly)
	lowerStage     = leftOut(GraphicsOnly)
	pushAnalysis   = leftOut(GraphicsOnly)
	simplifyShader = leftOut(GraphicsOnly)
	pushLiterals   = leftOut(GraphicsOnly)

	parseVISA = leftOut(FromVISA)
)

var restateDump = &Pass{Do: keepsCode(func(w *Work) {
	if igcir.IsIn(w.Module) {
		lean.HandOver()
	}
})}
