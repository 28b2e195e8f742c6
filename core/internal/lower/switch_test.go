package lower_test

import (
	"fmt"
	"math/big"
	"math/rand"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// Destination 0 is the block of the phi itself, so it is reached by parallel edges.
func TestRandomSwitches(t *testing.T) {
	random := rand.New(rand.NewSource(3))
	for round := range 60 {
		typ, destinations := ir.IntType([]int{7, 8, 32, 64, 80}[round%5]), 1+random.Intn(6)
		var cases, blocks, incoming strings.Builder
		edge := func() string {
			to := random.Intn(destinations)
			if to == 0 {
				incoming.WriteString("[ %a, %entry ], ")
			}
			return fmt.Sprintf("label %%to%d", to)
		}
		var rows [][]*big.Int
		for n := int64(-round/2 - 1); n <= int64(round/2); n++ {
			rows = append(rows, []*big.Int{wrap(big.NewInt(n), typ.Bits)})
			if random.Intn(4) > 0 {
				fmt.Fprintf(&cases, "$T %d, %s\n", n, edge())
			}
		}
		for to := 1; to <= destinations; to++ {
			fmt.Fprintf(&blocks, "to%d:\n  br label %%to0\n", to)
			fmt.Fprintf(&incoming, "[ %d, %%to%[1]d ], ", to)
		}
		fallback := edge()
		tr := newTrial(fmt.Sprintf("switch $T %%a, %s [\n%s]\n%sto0:\n%%r = phi $T %s",
			fallback, &cases, &blocks, strings.TrimSuffix(incoming.String(), ", ")), typ, typ)
		tr.rows = append(rows, tr.rows[:groupSize]...)
		tr.check(t)
	}
}
