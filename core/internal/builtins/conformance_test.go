//go:build conformance

package builtins_test

import (
	"testing"

	"github.com/genplay-dev/genplay/core/internal/target"
)

func TestConformanceOfMath(t *testing.T) {
	for _, gpu := range target.All {
		t.Run(gpu.Name, func(t *testing.T) {
			sweep(t, gpu, half, mathCases(), 50_000)
			sweep(t, gpu, single, mathCases(), 200_000)
			if gpu.HasDouble {
				sweep(t, gpu, double, mathCases(), 3_000)
			}
		})
	}
}

func TestConformanceOfExactFunctions(t *testing.T) {
	for name, gpu := range map[string]*target.Target{"skl": target.SKL, "pvc": target.PVC, "bare": bare} {
		t.Run(name, func(t *testing.T) {
			checkExactly(t, gpu, allIntegerCases(), 20_000)
			checkExactly(t, gpu, allConversionCases(), 5_000)
			checkExactly(t, gpu, allFloatCases(), 20_000)
		})
	}
}
