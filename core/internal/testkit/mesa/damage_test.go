package mesa

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

// A flipped bit must never crash the simulator. That many are noticed shows that the comparisons can fail.
func TestDamagedShadersAreCaughtWithoutACrash(t *testing.T) {
	NeedDriver(t)
	const tries = 12
	for _, directory := range []string{"pairs", "stages"} {
		eachCase(t, directory, func(t *testing.T, c *Case) {
			random, caught := rand.New(rand.NewPCG(uint64(len(c.Name)), 1)), 0
			var want *Picture
			if directory == "pairs" {
				want = must(c.Render())(t)
			}
			for _, gpu := range sampleOfGPUs(c) {
				compiled := must(c.Compile(gpu))(t)
				for range tries {
					damaged := *compiled.Shaders[random.IntN(len(compiled.Shaders))]
					damaged.Code = slices.Clone(damaged.Code)
					damaged.Code[random.IntN(len(damaged.Code))] ^= 1 << random.IntN(8)
					p := &program.Program{Target: gpu, Kernels: []*program.Kernel{&damaged}}
					isOtherStage := func(k *program.Kernel) bool { return k.Name != damaged.Name }
					if other := slices.IndexFunc(compiled.Shaders, isOtherStage); other >= 0 {
						p.Kernels = append(p.Kernels, compiled.Shaders[other])
					}
					l := &launch.Launch{Kernel: damaged.Name, Draw: compiled.Draw}
					outcome, err := sim.RunDraw(p, l, sim.Options{GroupSteps: 20_000})
					if err != nil || want != nil && want.differenceFrom(outcome.Result, outcome.Buffers, tolerance) != nil {
						caught++
					}
				}
			}
			if all := tries * len(sampleOfGPUs(c)); caught < all/10 || caught == all {
				t.Errorf("%d of %d were caught", caught, all)
			}
		})
	}
}
