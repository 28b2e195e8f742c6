//go:build js && !lean

package main

import "github.com/genplay-dev/genplay/core/panels/checker"

// The page runs the checks, and finds the debugger's variables, in workers of their own with this build of the module.
func init() { checkKernel, locateValues = checker.Call, checker.Locate }
