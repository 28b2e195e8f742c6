// Package lean tells apart the two builds of the page's compiler.
//
// A first visit fetches the lean one, which has the build tag of that name. It lacks the code that only shaders,
// explicit SIMD, vISA, Intel's dumps, SPIR-V, C++ and the remarks need. Since [Build] is a constant, the linker drops
// all that follows this:
//
//	if lean.Build {
//		lean.HandOver()
//		return
//	}
package lean

import "os"

// exitNeedsWhole is known to web/src/compiler/instance.ts too.
const exitNeedsWhole = 3

// HandOver ends the lean compiler. The page then puts the same request to the whole one.
func HandOver() { os.Exit(exitNeedsWhole) }
