// Package sorting sorts slices of structs without a copy of the algorithm for each type.
//
// Go compiles slices.SortFunc anew for each layout of element, and each copy adds some 5 KB to a first visit to the
// page. Slices of numbers and of pointers share theirs, and need nothing from here.
package sorting

import "sort"

// Stable is slices.SortStableFunc.
func Stable[E any](list []E, compare func(a, b E) int) {
	if len(list) > 1 {
		sort.SliceStable(list, func(i, j int) bool { return compare(list[i], list[j]) < 0 })
	}
}

// Unstable is slices.SortFunc.
func Unstable[E any](list []E, compare func(a, b E) int) {
	if len(list) > 1 {
		sort.Slice(list, func(i, j int) bool { return compare(list[i], list[j]) < 0 })
	}
}
